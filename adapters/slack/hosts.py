"""Decides which URLs are safe to send a workspace's token to."""

from yarl import URL

_DOMAINS = (".slack.com", ".slack-gov.com")


def is_slacks(address: str, api_url: str) -> bool:
    """True if `address` is HTTPS on a Slack domain, or has the origin of the configured API URL.

    The address is parsed by the library that will request it, so the two cannot disagree.
    """
    try:
        url = URL(address)
        if url.user or url.password:
            return False
        is_in_domain = url.scheme == "https" and f".{url.host}".endswith(_DOMAINS)
        return is_in_domain or url.origin() == URL(api_url).origin()
    except ValueError:
        return False
