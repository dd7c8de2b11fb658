def test_every_mail_of_a_new_project_reaches_mailpit(project, empty_database_url, mailpit):
    project.variables |= {
        "DATABASE_URL": empty_database_url,
        "COURRIEL_SMTP_URL": mailpit.smtp_url,
        "COURRIEL_HANDLERS": "shop.jobs",
    }
    project.python("-m", "shop.visitor")
    project.manage("courriel", "worker", "--drain", "--settings=shop.settings")

    mails = {" ".join(mail["Subject"].split()): mail for mail in mailpit.wait_for(8)}
    assert sorted(mails) == sorted([
        "Confirmez votre adresse e-mail",
        "Mot de passe modifié",
        "Réinitialisation du mot de passe",
        "Réinitialisation du mot de passe sur testserver",
        "[Django] ERROR (EXTERNAL IP): Internal Server Error: /crash/",
        "[Django] ERROR: the transaction is broken",
        "From an async view",
        "1 user",
    ])  # fmt: skip
    assert {mail["From"]["Address"] for mail in mails.values()} == {"hello@example.com"}
    for subject, link in [
        ("Confirmez votre adresse e-mail", "confirm-email"),
        ("Réinitialisation du mot de passe", "password/reset/key"),
    ]:
        assert f'href="http://testserver/accounts/{link}/' in mails[subject]["HTML"]
        assert f"http://testserver/accounts/{link}/" in mails[subject]["Text"]
        assert 'lang="fr"' in mails[subject]["HTML"]
        assert mails[subject]["Inline"], "the layout's logo"


def test_the_tests_inside_the_project_pass(project, postgres):
    project.variables = {"DATABASE_URL": postgres.url}
    result = project.manage("test", "--noinput", "shop.tests", "shop.tests_in_django")
    assert "Ran 32 tests" in result.stderr
