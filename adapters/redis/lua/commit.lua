-- Applies a commit, which commit.py builds. Keys are named by their place in KEYS.
-- Redis never rolls a script back, so every check comes before the first write.
-- Amounts arrive as strings, and balances leave as strings: Lua would round them to 14 digits.
local plan, state = cjson.decode(ARGV[1]), ARGV[2]
local request, balances, pause, servers = unpack(KEYS, 1, 4)
local lock = plan.lock and KEYS[plan.lock.key]

local function chips_in(account)
  return redis.call('HGET', balances, account) or '0'
end

local function holds_lock()
  return redis.call('GET', lock) == plan.lock.token
end

local function refuse(reason)
  if lock and holds_lock() then redis.call('DEL', lock) end
  return {reason}
end

local awarded = {}

local function done()
  local wallets = plan.note_wallets and redis.call('HGET', KEYS[plan.note_wallets.key], 'balances')
  return {'ok', wallets or false, unpack(awarded)}
end

-- Idempotency is checked first, since on a retry after a lost reply the lock is already released.
local committed_by = redis.call('GET', request)
if committed_by == plan.attempt then return done() end
if committed_by then return refuse('done') end

if is_paused(pause) then return refuse('paused') end
local delete_at = redis.call('ZSCORE', servers, plan.server) or 'inf'
if delete_at == '-inf' then return refuse('being deleted') end

-- Fencing: a commit whose lock has expired must write nothing.
if lock and not holds_lock() then return refuse('lock expired') end

for index, expected in ipairs(plan.expect) do
  local key, field, value = unpack(expected)
  if (redis.call('HGET', KEYS[key], field) or '') ~= value then return refuse(index) end
end

-- No account but the house's may go below zero, even between two moves.
local running = {}
for _, move in ipairs(plan.moves) do
  local amount = tonumber(move.amount)
  running[move.source] = (running[move.source] or tonumber(chips_in(move.source))) - amount
  running[move.target] = (running[move.target] or tonumber(chips_in(move.target))) + amount
  if move.source ~= 'house' and running[move.source] < 0 then return refuse('overdraft') end
end

-- Out of memory, Redis fails a script at its first write or not at all. This is that write.
redis.call('SET', request, plan.attempt, 'EX', plan.remember_seconds)

if plan.keeps_server and delete_at ~= 'inf' then redis.call('ZADD', servers, 'inf', plan.server) end

local function add(account, person, amount)
  local left = redis.call('HINCRBY', balances, account, amount)
  if account:sub(1, 6) ~= 'table:' then return end
  if left == 0 then redis.call('HDEL', balances, account) end
  local staked = 'staked:' .. person
  if redis.call('HINCRBY', balances, staked, amount) == 0 then redis.call('HDEL', balances, staked) end
end

-- A line that drops off the ledger goes on to the set that the plan names for its reason, if any.
-- ledger_lines.py has the two shapes of a line.
local function lasting_set_of(move, line)
  local row = cjson.decode(line)
  local movement = row.movement or {amount = row[5], reason = tostring(row[6])}
  return KEYS[move.lasting[movement.reason:match('^%a+')]], movement.amount + 0
end

local function record(move, line)
  local ledger = KEYS[move.ledger]
  for _ = 1, redis.call('LPUSH', ledger, line) - plan.ledger_lines do
    local oldest = redis.call('RPOP', ledger)
    local is_whole, lasting, amount = pcall(lasting_set_of, move, oldest)
    if is_whole and lasting then
      redis.call('ZADD', lasting, amount, oldest)
      redis.call('ZREMRANGEBYRANK', lasting, 0, -plan.ledger_lines - 1)
    end
  end
end

for _, move in ipairs(plan.moves) do
  add(move.source, move.person, move.amount == '0' and '0' or '-' .. move.amount)
  add(move.target, move.person, move.amount)
  local wallet, staked = chips_in('wallet:' .. move.person), chips_in('staked:' .. move.person)
  record(move, '[' .. wallet .. ',' .. staked .. ',' .. move.line_end)
  redis.call('ZADD', KEYS[plan.wallet_board], move.ranks and 'CH' or 'XX', wallet + staked, move.person)
end

local function rank(entry, ...)
  if not entry.excluded or redis.call('SISMEMBER', KEYS[entry.excluded], entry.pseudonym) == 0 then
    redis.call('ZADD', KEYS[entry.board], ...)
  end
end
for _, entry in ipairs(plan.ranks) do rank(entry, unpack(entry.zadd)) end

if plan.table then redis.call('HSET', KEYS[plan.table], 'state', state) end
for _, write in ipairs(plan.writes) do
  write[2] = KEYS[write[2]]
  redis.call(unpack(write))
end

if plan.listing then list_table(plan.listing) end

if plan.note_wallets then
  local wallets = {}
  for _, person in ipairs(plan.note_wallets.people) do wallets[person] = chips_in('wallet:' .. person) end
  redis.call('HSET', KEYS[plan.note_wallets.key], 'balances', cjson.encode(wallets))
end

if lock then redis.call('DEL', lock) end

local function count(tallies, person, steps, peaks, ratio)
  for _, step in ipairs(steps) do redis.call(step[1], tallies, unpack(step, 2)) end
  for name, peak in pairs(peaks) do
    local value, highest = unpack(redis.call('HMGET', tallies, name, peak))
    if tonumber(value or 0) > tonumber(highest or 0) then redis.call('HSET', tallies, peak, value) end
  end
  if not ratio then return end
  local whole = 0
  for _, name in ipairs(ratio.whole) do whole = whole + (redis.call('HGET', tallies, name) or 0) end
  if whole >= ratio.least then
    rank(ratio, (redis.call('HGET', tallies, ratio.part) or 0) / whole, person)
  end
end

-- No tally, name or late title may bring back someone who was erased, and so has no wallet.
local function has_wallet(person)
  return redis.call('HEXISTS', balances, 'wallet:' .. person) == 1
end

local function has_reached(key, counter, least)
  return (tonumber(redis.call('HGET', KEYS[key], counter)) or 0) >= least
end

local function award(person, earned, news, time, title, line, most_news, news_seconds)
  if redis.call('HSETNX', KEYS[earned], title, time) == 0 then return end
  redis.call('LPUSH', KEYS[news], line)
  redis.call('LTRIM', KEYS[news], 0, most_news - 1)
  redis.call('EXPIRE', KEYS[news], news_seconds)
  table.insert(awarded, person)
end

-- Awards come before counts, since a threshold is of the counter as it was before this commit.
for _, each in ipairs(plan.awards or {}) do
  local person, needs_wallet, threshold, entry = unpack(each)
  local is_due = not threshold or has_reached(unpack(threshold))
  if is_due and (not needs_wallet or has_wallet(person)) then award(person, unpack(entry)) end
end

for _, each in ipairs(plan.counts) do
  if not each.person or has_wallet(each.person) then
    count(KEYS[each.key], each.person, each.steps, each.peaks, each.ratio)
  end
end
for _, each in ipairs(plan.names) do
  local key, person, name, is_seated = unpack(each)
  if is_seated or has_wallet(person) or redis.call('HEXISTS', KEYS[key], person) == 1 then
    redis.call('HSET', KEYS[key], person, name)
  end
end

return done()
