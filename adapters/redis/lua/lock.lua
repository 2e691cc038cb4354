-- Takes a table's lock and loads all that an action needs.
local request, lock, table_key, config, balances, profile, pause, news = unpack(KEYS)
local token, milliseconds, person = unpack(ARGV)

if redis.call('EXISTS', request) == 1 then return 'done' end
local paused, resumed_at = is_paused(pause)
if paused then return 'paused' end
-- The holder may be this caller, retrying after a lost reply.
local holder = redis.call('GET', lock)
if holder and holder ~= token then return 'held' end
redis.call('SET', lock, token, 'PX', milliseconds)

local stored = redis.call(
  'HMGET', table_key, 'state', 'version', 'posted', 'balances', 'language', 'listed', 'titles')
local chips = redis.call('HMGET', balances, 'wallet:' .. person, 'staked:' .. person)
return {
  stored[1], stored[2], stored[3], stored[4], stored[5], stored[6], stored[7],
  redis.call('HGET', config, 'json'),
  chips[1], chips[2], redis.call('HGET', profile, 'json'), resumed_at, redis.call('EXISTS', news),
}
