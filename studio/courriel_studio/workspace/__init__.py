"""What the screens share: the files, unsaved drafts, renders, and news of their changes."""
