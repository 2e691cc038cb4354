from discord import Permissions

from adapters.discord.installation import correct_installation, read_application
from adapters.discord.login import PERMISSIONS
from tests.fakes.discord.world import TOKEN


async def test_a_correction_keeps_the_permissions_that_the_operator_added(offline):
    fake, added = offline.fake, Permissions(manage_roles=True)
    fake.install_params = {"scopes": ["bot"], "permissions": str(added.value)}
    fake.has_user_install = True
    assert len((await read_application(TOKEN, fake.api_url)).install_faults) == 2
    assert await correct_installation(TOKEN, fake.api_url) == []
    assert fake.install_params["permissions"] == str((PERMISSIONS | added).value)
