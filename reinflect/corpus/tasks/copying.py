"""Copying one file from a URL or a local folder, with retries."""

import shutil
import time
from pathlib import Path
from urllib.parse import quote

from reinflect.errors import ReinflectError
from reinflect.files import MAX_FILE_BYTES, atomic_file

GITHUB = "https://raw.githubusercontent.com"
GITHUB_LFS = "https://media.githubusercontent.com"
GITHUB_API = "https://api.github.com"
WAITS = (0.5, 2, 5)  # seconds before each retry
_TIMEOUTS = (10, 60)  # seconds to connect, and between two blocks
_PASSING = (408, 425, 429)


def is_url(place: str) -> bool:
    return place.startswith(("http://", "https://"))


def copy(root: str, path: str, target: Path) -> bool:
    """Bring `root/path` to `target`, whole or not at all. False if the source has no such file."""
    if is_url(root):
        return download(f"{root}/{quote(path)}", target)
    if not Path(root, path).is_file():
        return False
    with atomic_file(target) as scratch:
        shutil.copyfile(Path(root, path), scratch)
    return True


def download(url: str, target: Path, *, retry: bool = True) -> bool:
    """As `copy`."""
    import requests  # slow to import, and not needed to look in the cache

    for wait in (*WAITS, None) if retry else (None,):
        try:
            with requests.get(url, stream=True, timeout=_TIMEOUTS) as response:
                if response.status_code == 404:
                    return False
                if response.status_code == 200:
                    with atomic_file(target) as scratch, scratch.open("wb") as stream:
                        for block in response.iter_content(1 << 20):
                            stream.write(block)
                            if stream.tell() > MAX_FILE_BYTES:
                                raise ReinflectError(
                                    f"is larger than the limit of {MAX_FILE_BYTES:,} bytes", url
                                )
                    return True
                reason = f"the server answered {response.status_code}"
                if response.status_code < 500 and response.status_code not in _PASSING:
                    break
        except requests.exceptions.SSLError:
            reason = "its TLS certificate cannot be verified"
            break
        except requests.ConnectionError, requests.Timeout:
            reason = "there is no connection; this machine may be offline"
        except requests.RequestException:
            reason = "the transfer broke off"
        if wait is not None:
            time.sleep(wait)
    raise ReinflectError(
        f"cannot be downloaded: {reason}. Try again, or point at a copy with `source=FOLDER` or `source=URL`",
        url,
    )
