"""The files that people edit: the templates folder, its mails and their samples."""
