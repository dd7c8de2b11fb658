import codecs
import inspect
import re
from dataclasses import fields
from datetime import timedelta
from pathlib import Path

import pytest

from courriel.errors import SettingsError
from courriel.settings import Settings
from courriel.settings.keywords import SettingsKeywords
from tests.support.projects import write_file


def test_keywords_win_over_the_environment_then_dotenv_then_pyproject(monkeypatch):
    write_file("pyproject.toml", '[tool.courriel]\nlease = "1m"\nalert-after = "1m"\ndomain = "p"')
    write_file(".env", "COURRIEL_LEASE=2m\nCOURRIEL_DOMAIN=d\nCOURRIEL_SENDER=d\nOTHER_APP=1")
    monkeypatch.setenv("COURRIEL_DOMAIN", "e")
    monkeypatch.setenv("COURRIEL_SENDER", "e")
    settings = Settings(sender="k")
    assert (settings.alert_after.seconds, settings.lease.seconds) == (60, 120)
    assert (settings.domain, settings.sender) == ("e", "k")


def test_lists_durations_sizes_and_globals_read_from_text(monkeypatch):
    monkeypatch.setenv("COURRIEL_RETRY_DELAYS", "90s, 5M,2h,30d,")
    monkeypatch.setenv("COURRIEL_ALLOWED_RECIPIENTS", "a@example.com, @example.org")
    monkeypatch.setenv("COURRIEL_MAX_MESSAGE_BYTES", "5MB")
    monkeypatch.setenv("COURRIEL_GLOBALS", '{"brand": "Acme"}')
    monkeypatch.setenv("COURRIEL_ENVIRONMENT", "Staging")
    monkeypatch.setenv("COURRIEL_REDIRECT_TO", "")
    settings = Settings()
    assert settings.retry_delays == tuple(timedelta(seconds=s) for s in (90, 300, 7200, 2592000))
    assert settings.allowed_recipients == ("a@example.com", "@example.org")
    assert (settings.max_message_bytes, settings.globals) == (5_000_000, {"brand": "Acme"})
    assert (settings.environment, settings.redirect_to) == ("staging", None)


def test_files_as_windows_saves_them_give_the_same_settings():
    write_file(".env", codecs.BOM_UTF8 + 'courriel_sender="Zoé <z@example.com>"\r\n\r\n'.encode())
    write_file("pyproject.toml", codecs.BOM_UTF8 + b'[tool.courriel]\r\nDomain = "django"\r\n')
    assert (Settings().sender, Settings().domain) == ("Zoé <z@example.com>", "django")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (".env", "COURRIEL_DOMAIN=x".encode("utf-16"), ".env:1: the file is not UTF-8"),
        (".env", "COURRIEL_DOMAIN=x".encode("utf-16-le"), ".env:1: the file is not UTF-8"),
        (".env", "A=1\nCOURRIEL_ENVIRONMENT: production", ".env:2: "),
        (".env", 'A=1\nCOURRIEL_SENDER="Acme', ".env:2: "),
        (".env", "COURRIEL_ENVIROMENT=production", "Did you mean 'environment'?"),
        (".env", "COURRIEL_GLOBALS=brand:Acme", "the setting globals is wrong"),
        (".env", "COURRIEL_LEASE=120", "'120' is not a duration"),
        (".env", "COURRIEL_LEASE=0s", "above zero"),
        (".env", "COURRIEL_SMTP_CONNECTIONS=0", "from 1 to 1000"),
        (".env", "COURRIEL_MAX_SEND_RATE=14/s", "such as 14 or 0.5"),
        (".env", "COURRIEL_MAX_MESSAGE_BYTES=5Mo", "5MB"),
        (".env", "COURRIEL_ENVIRONMENT=prod", "development, staging or production"),
        (".env", "COURRIEL_IDEMPOTENCY_HEADER=X: y", "letters, digits and hyphens"),
        (".env", "COURRIEL_ASSET_URL=cdn.example.com", "https://"),
        (".env", "COURRIEL_HOOK_SECRETS=[1]", "a table of texts"),
        (".env", "COURRIEL_PROVIDER_URL=postmark", "it must be a URL"),
        ("pyproject.toml", "[[tool.courriel]]", "with single brackets"),
        ("pyproject.toml", "[tool.courriel]\nsender = 1", "it must be text"),
        ("pyproject.toml", "[tool.courriel]\nhandlers = 1", "it must be a list"),
        (".env", "COURRIEL_TIMEZONE=Paris", "'Paris' is not a time zone"),
        ("pyproject.toml", "[tool.courriel]\nsendr = 'a'", "Did you mean 'sender'?"),
        ("pyproject.toml", "[tool.courriel]\nsender = Acme", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_explained(name, content, expected):
    write_file(name, content)
    with pytest.raises(SettingsError) as caught:
        Settings()
    assert expected in str(caught.value)


def test_a_wrong_keyword_is_explained():
    with pytest.raises(SettingsError, match="keep_bodies is wrong: it cannot be negative"):
        Settings(keep_bodies=timedelta(days=-1))
    with pytest.raises(SettingsError, match="templates is wrong: it must be text"):
        Settings(templates=7)


def test_another_programs_broken_line_in_dotenv_is_left_alone():
    write_file(".env", "not a variable\nCOURRIEL_DOMAIN=django")
    assert Settings().domain == "django"


def test_secrets_are_in_no_error_and_no_repr():
    with pytest.raises(SettingsError) as caught:
        Settings(smtp_url="imap://user:hunter2@example.com")
    secrets = Settings(smtp_url="smtp://u:hunter2@example.com", admin_password="hunter2")
    assert "hunter2" not in str(caught.value) + repr(secrets)


def test_a_dollar_in_a_password_is_kept():
    write_file(".env", "COURRIEL_ADMIN_PASSWORD=pa$$word$HOME")
    assert Settings().admin_password == "pa$$word$HOME"


@pytest.mark.parametrize(
    "unsafe",
    [
        {"smtp_url": "smtp+insecure://127.0.0.1"},
        {"allowed_recipients": ["@example.com"]},
        {"redirect_to": "qa@example.com"},
    ],
)
def test_production_refuses_what_is_meant_for_testing(unsafe):
    assert Settings(environment="staging", **unsafe)
    with pytest.raises(SettingsError, match="production refuses"):
        Settings(environment="production", **unsafe)


def test_folders_stay_put_when_the_app_changes_directory(monkeypatch, tmp_path):
    settings = Settings()
    monkeypatch.chdir("/")
    assert settings.templates == Path(tmp_path, "templates").resolve()


def test_a_sqlalchemy_url_is_accepted():
    assert Settings(database_url="postgresql+asyncpg://h/db").database_url == "postgresql://h/db"


def test_every_setting_is_a_keyword_with_its_documentation():
    names = [each.name for each in fields(Settings) if not each.name.startswith("_")]
    documented = re.findall(r'(?m)^    (\w+): .*\n    """', inspect.getsource(SettingsKeywords))
    assert documented == names
