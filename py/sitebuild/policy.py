"""The Content-Security-Policy, which keeps the page from asking anything of another host.

The worker starts from a blob and so inherits it. One started from an address would ignore a policy in a <meta> tag.
"""

import base64
import hashlib

SHARED_POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'"
HOSTED_POLICY = (
    f"{SHARED_POLICY}; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; connect-src 'self'; "
    "style-src 'self'; font-src 'self'; img-src 'self' blob: data:; manifest-src 'self'"
)


def single_file_policy(script: str, styles: str) -> str:
    return (
        f"{SHARED_POLICY}; script-src '{source_hash(script.encode())}' 'wasm-unsafe-eval'; worker-src blob:; "
        f"connect-src data:; style-src '{source_hash(styles.encode())}'; font-src data:; img-src blob: data:"
    )


def policy_tag(policy: str) -> str:
    return f'<meta http-equiv="Content-Security-Policy" content="{policy}">'


def source_hash(content: bytes) -> str:
    """A hash as both a policy and a request's `integrity` write it."""
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"
