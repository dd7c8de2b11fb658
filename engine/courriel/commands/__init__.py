"""The commands that the engine adds to `courriel`. They import late, to start fast."""
