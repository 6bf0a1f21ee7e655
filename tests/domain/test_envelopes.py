import base64
import contextlib
import json

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from hypothesis import given
from hypothesis import strategies as st
from securesystemslib import dsse
from securesystemslib.signer import CryptoSigner, SSlibKey

from kernelgraph.domain.envelopes import PAYLOAD_TYPE, Envelope
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.evidence.runner_keys import private_pem, public_pem, read_private_key, read_public_key
from kernelgraph.domain.evidence.statements import Statement
from kernelgraph.domain.limits import Limits
from tests.builders import digest, run_document
from tests.formats.traces.samples import damaged
from tests.support.evidence import rerun_of, statement

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
RUN = run_document()
CLAIM = statement(RUN, rerun_of(RUN, 990))


@given(st.binary())
def test_we_and_securesystemslib_accept_each_others_envelopes(payload):
    theirs = SSlibKey.from_crypto(KEY.public_key())
    assert dsse.Envelope.from_dict(Envelope.sign(payload, KEY).to_json()).verify([theirs], 1)

    made = dsse.Envelope(payload, PAYLOAD_TYPE, {})
    made.sign(CryptoSigner(KEY))
    assert Envelope.from_json(made.to_dict()).signed_by(KEY.public_key()).payload == payload


@given(st.binary(min_size=1), st.integers(0), st.integers(0, 7))
def test_one_changed_bit_breaks_the_signature(payload, place, bit):
    altered = bytearray(payload)
    altered[place % len(payload)] ^= 1 << bit
    assert (
        Envelope(bytes(altered), Envelope.sign(payload, KEY).signatures).signed_by(KEY.public_key()) is None
    )


@given(
    st.binary(),
    st.sampled_from([base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes]),
    st.booleans(),
)
def test_every_spelling_of_base64_is_one_payload(payload, encode, padded):
    text = encode(payload).decode()
    spelled = Envelope.sign(payload, KEY).to_json() | {"payload": text if padded else text.replace("=", "")}
    assert Envelope.from_json(spelled) == Envelope.sign(payload, KEY)


@given(damaged(Envelope.sign(b"payload", KEY).to_json()))
def test_a_damaged_envelope_is_refused_or_still_says_the_same(document):
    with contextlib.suppress(InputError):
        signed = Envelope.from_json(document).signed_by(KEY.public_key())
        assert signed is None or signed.payload == b"payload"


@given(damaged(CLAIM))
def test_a_damaged_statement_is_refused_or_still_names_the_run(document):
    with contextlib.suppress(InputError):
        assert Statement.from_payload(json.dumps(document).encode(), Limits()).run_digest == digest(RUN)


def test_a_statement_is_written_as_it_is_read():
    assert json.loads(Statement.from_payload(json.dumps(CLAIM).encode(), Limits()).to_payload()) == CLAIM


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (json.dumps(CLAIM)[:-1] + ', "subject": []}', "duplicate key"),
        (json.dumps(CLAIM | {"subject": CLAIM["subject"] * 2}), "one subject"),
        (json.dumps(CLAIM | {"_type": "https://in-toto.io/Statement/v0.1"}), "_type"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "an object"),
    ],
    ids=["repeated key", "two subjects", "old version", "deep", "list"],
)
def test_an_ambiguous_or_foreign_statement_is_refused(payload, cause):
    with pytest.raises(InputError, match=cause):
        Statement.from_payload(payload.encode(), Limits())


@pytest.mark.parametrize(
    "point",
    [
        "01" + "00" * 31,
        "00" * 32,
        "ec" + "ff" * 30 + "7f",
        "ee" + "ff" * 30 + "7f",
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
    ],
)
def test_a_key_of_small_order_is_refused(point):
    with pytest.raises(InputError, match="weak key"):
        read_public_key(public_pem(Ed25519PublicKey.from_public_bytes(bytes.fromhex(point))))


def test_the_wrong_kind_of_key_is_named():
    p256 = ec.generate_private_key(ec.SECP256R1())
    for read, pem, cause in (
        (
            read_public_key,
            p256.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode(),
            "Ed25519",
        ),
        (read_public_key, private_pem(KEY), "private key"),
        (read_public_key, "ssh-ed25519 AAAA", "PEM"),
        (read_private_key, private_pem(p256), "Ed25519"),
        (read_private_key, public_pem(KEY.public_key()), "public key"),
        (read_private_key, "", "PEM"),
    ):
        with pytest.raises(InputError, match=cause):
            read(pem)
