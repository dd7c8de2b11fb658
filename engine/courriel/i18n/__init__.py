"""Translation: gettext catalogs, read and edited as plain `.po` files."""
