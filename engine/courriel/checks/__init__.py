"""What `courriel check` and the studio report about mails."""
