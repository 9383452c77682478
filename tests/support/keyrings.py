"""Keyring backends for tests. A child process picks one with PYTHON_KEYRING_BACKEND."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get(f"{service}|{username}")

    def set_password(self, service, username, password):
        self.secrets[f"{service}|{username}"] = password

    def delete_password(self, service, username):
        self.secrets.pop(f"{service}|{username}", None)


class FileKeyring(MemoryKeyring):
    """Shared between processes through the file that TEST_KEYRING names."""

    def get_password(self, service, username):
        path = Path(os.environ["TEST_KEYRING"])
        self.secrets = json.loads(path.read_text()) if path.exists() else {}
        return super().get_password(service, username)

    def set_password(self, service, username, password):
        self.get_password(service, username)
        super().set_password(service, username, password)
        Path(os.environ["TEST_KEYRING"]).write_text(json.dumps(self.secrets))

    def delete_password(self, service, username):
        self.set_password(service, username, None)
