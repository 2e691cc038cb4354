-- Reads a board without those who are hidden: its leaders, its size, and one person's place.
local board, hidden = unpack(KEYS)
local person, top = ARGV[1], tonumber(ARGV[2])
local unshown = redis.call('ZINTER', 2, board, hidden)

local leaders = {}
local highest = redis.call('ZREVRANGE', board, 0, top + #unshown - 1, 'WITHSCORES')
for index = 1, #highest, 2 do
  if #leaders < top and redis.call('SISMEMBER', hidden, highest[index]) == 0 then
    leaders[#leaders + 1] = {highest[index], highest[index + 1]}
  end
end

local rank = redis.call('SISMEMBER', hidden, person) == 0 and redis.call('ZREVRANK', board, person)
local place = rank and rank + 1
for _, other in ipairs(rank and unshown or {}) do
  if redis.call('ZREVRANK', board, other) < rank then place = place - 1 end
end
return {leaders, redis.call('ZCARD', board) - #unshown, place, redis.call('ZSCORE', board, person)}
