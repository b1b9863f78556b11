"""Signed `estimate_id`s: proof that this service gave an estimate, with nothing written down."""

import hmac
import logging
import secrets
from collections.abc import Mapping
from dataclasses import fields, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from itsdangerous import BadData, URLSafeSerializer

from texture_scale.errors import TextureScaleError
from texture_scale_app.storage.feedback import Rated

_KEY_BYTES = 32
_NAME_BYTES = 12


class UnknownEstimate(TextureScaleError):
    code = "unknown_estimate"


class Receipts:
    """It holds only its key, so it is cheap to send to the worker that makes the estimate."""

    def __init__(self, database: Path) -> None:
        self._key = _key(database.with_name(f"{database.name}.key"))

    @property
    def _signer(self) -> URLSafeSerializer:
        return URLSafeSerializer(self._key, "estimate", signer_kwargs={"digest_method": sha256})

    def issue(self, estimate: Mapping[str, Any], pixels: bytes) -> str:
        """The same pixels and model get the same id, so that their result is rated only once."""
        name = self._name(pixels + estimate["model_version"].encode())
        facts = {**estimate, "estimate": name}
        return self._signer.dumps([facts[field.name] for field in fields(Rated)])

    def redeem(self, estimate_id: str, rater: str | None = None) -> Rated:
        """What was rated. Each `rater` has a row of their own, whose name does not reveal them."""
        try:
            rated = Rated(*self._signer.loads(estimate_id))
        except BadData:
            raise UnknownEstimate(
                "This service did not give that estimate_id. Send the one from its answer, "
                "or estimate the image again."
            ) from None
        if rater is None:
            return rated
        return replace(rated, estimate=self._name(f"{rated.estimate} {rater}".encode()))

    def _name(self, content: bytes) -> str:
        """Keyed, so that the database cannot be searched for a known picture."""
        return hmac.digest(self._key, content, "sha256")[:_NAME_BYTES].hex()


def _key(path: Path) -> bytes:
    key = secrets.token_bytes(_KEY_BYTES)
    try:
        if path.exists() and len(stored := path.read_bytes()) == _KEY_BYTES:
            return stored
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_bytes(key)
    except OSError as error:
        # Estimating must not depend on the disk.
        logging.getLogger(__name__).warning(
            "The signing key cannot be kept (%s), so estimates cannot be rated after a restart.",
            error.strerror,
        )
    return key
