"""Reading a sheet as a stranger would, with programs that are not ours."""

import shutil
import subprocess

import pytest


def tool(*command, status=0):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def scanned(pdf, dots=150):
    """The QR code on its first page, printed at so many dots to the inch."""
    tool("pdftoppm", "-r", dots, "-png", "-singlefile", pdf, pdf.with_suffix(""))
    return tool(
        "zbarimg", "--nodbus", "--quiet", "--raw", "-Sdisable", "-Sqrcode.enable", pdf.with_suffix(".png")
    ).strip()
