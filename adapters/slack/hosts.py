"""Which addresses may be sent a workspace's token."""

from yarl import URL

_DOMAINS = (".slack.com", ".slack-gov.com")


def is_slacks(address: str, api_url: str) -> bool:
    """Whether it is HTTPS on a domain of Slack's, or on the host that the operator gave as its API.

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
