"""Checks the overview's counts of chips against the books."""


async def sources(house, servers):
    """For servers that began within 30 days, and are at rest: the sources made every chip."""
    for server in servers:
        held = await house.store.books.holdings(server)
        chips = sum(held.wallets.values()) + sum(held.staked.values())
        economy = (await house.overviews.of(server)).economy
        if not chips == economy.chips == sum(economy.by_source.values()):
            yield f"{server} has {chips:,} chips, but its overview has {economy.by_source}"
        if economy.by_source["other"]:
            yield f"{server} has moved chips for a reason that belongs to no source"
