"""The translation workbench: a catalog's strings, edited beside the real mail."""
