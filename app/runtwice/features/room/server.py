"""What a room's PostgreSQL needs so that tables can reach it over TLS, and writing that into its files."""

import os
import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.address import Address, is_this_computer
from runtwice.saving import replacing

# Tables take the password as the server's proof, and not the certificate. So any will do, and it never needs renewing.
MAKES_A_CERTIFICATE = "openssl req -x509 -nodes -days 36500 -subj /CN=runtwice -keyout server.key -out server.crt"
_CERTIFICATE_LASTS = timedelta(days=36_500)


class ServerNeeds(NamedTuple):
    """What the server lacks, as it runs now."""

    database: str  # as pg_hba.conf names it
    listens: bool  # for other computers
    has_tls: bool

    @property
    def settings(self) -> list[str]:
        """The lines for postgresql.conf."""
        return [*([] if self.listens else ["listen_addresses = '*'"]), *([] if self.has_tls else ["ssl = on"])]

    @property
    def access(self) -> str:
        """The line for pg_hba.conf."""
        return f"hostssl {self.database} all samenet scram-sha-256"


def server_needs(room: Address) -> ServerNeeds:
    from runtwice.ledger.store.postgres import access_settings  # only a room needs the driver

    listens_on, has_tls = access_settings(room)
    name = room.options["dbname"]
    return ServerNeeds(name if re.fullmatch(r"\w+", name) else f'"{name}"', not is_this_computer(listens_on), has_tls)


def configure_server(needs: ServerNeeds, folder: Path) -> list[Path]:
    """Writes what the server needs into the folder of its settings. Returns the files that this changed."""
    conf, hba = folder.absolute() / "postgresql.conf", folder.absolute() / "pg_hba.conf"
    try:
        wanted = {path: path.read_bytes() for path in (conf, hba)}
        before, settings = dict(wanted), needs.settings
        if not needs.has_tls:
            key, certificate = conf.with_name("runtwice.key"), conf.with_name("runtwice.crt")
            settings += [_naming("ssl_key_file", key), _naming("ssl_cert_file", certificate)]
            if not (key.exists() and certificate.exists()):
                # First, since a server that is told of them and lacks them does not start.
                wanted = dict(zip((key, certificate), _new_certificate(), strict=True)) | wanted
        wanted[conf] = _ending_with(before[conf], settings)
        wanted[hba] = _admitting_over_tls(before[hba], needs)
        changed = [path for path in wanted if wanted[path] != before.get(path)]
        for path in changed:
            _write_for_the_server(path, wanted[path], like=conf)
    except FileNotFoundError:
        message = "Give the folder that has the server's postgresql.conf and pg_hba.conf."
        raise RunTwiceError("bad-file", message, str(folder)) from None
    except OSError as error:
        message = f"The server's settings cannot be changed: {error.strerror}. It takes sudo, or an administrator."
        raise RunTwiceError("bad-file", message, str(folder)) from None
    return changed


def _naming(setting: str, path: Path) -> str:
    return "{} = '{}'".format(setting, path.as_posix().replace("'", "''"))


def _ending_with(text: bytes, lines: list[str]) -> bytes:
    """The file with these lines at its end, where they outweigh any earlier ones."""
    added = "".join(f"\n{line}" for line in lines).encode() + b"\n"
    return text if not lines or text.endswith(added) else text + added


def _admitting_over_tls(hba: bytes, needs: ServerNeeds) -> bytes:
    """A line that already admits the room's tables keeps its network, and from now on insists on TLS."""
    own = rb"(?m)^host(?:ssl)?(?=[ \t]+%b[ \t]+all[ \t].*scram-sha-256)" % re.escape(needs.database.encode())
    insisting, found = re.subn(own, b"hostssl", hba)
    return insisting if found else _ending_with(hba, [needs.access])


def _new_certificate() -> tuple[bytes, bytes]:
    """A private key and a certificate that it signs itself."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=runtwice")
    now = datetime.now(UTC)
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
    certificate = unsigned.not_valid_before(now).not_valid_after(now + _CERTIFICATE_LASTS).sign(key, hashes.SHA256())
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), certificate.public_bytes(Encoding.PEM)


def _write_for_the_server(path: Path, content: bytes, like: Path) -> None:
    """A file keeps its owner and mode. A new one is private to the owner of `like`, as the server demands of a key."""
    was = (path if (is_there := path.exists()) else like).stat()
    with replacing(path.resolve()) as out:
        out.write(content)
        if sys.platform != "win32":
            os.fchown(out.fileno(), was.st_uid, was.st_gid)
            os.fchmod(out.fileno(), was.st_mode & 0o777 if is_there else 0o600)
