"""The transport that the settings name."""

from courriel.settings import Settings
from courriel_worker.transports.seam import Transport
from courriel_worker.transports.smtp.relay import Relay


def choose_transport(settings: Settings) -> Transport:
    return Relay(settings)
