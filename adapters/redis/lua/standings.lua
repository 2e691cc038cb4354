-- Reads part of a board, and one person's place on it, without those who are banned.
-- A rank is one more than the number of higher scores, so equal scores share it.
local board, bans, excluded = unpack(KEYS)
local person, pseudonym, now = unpack(ARGV)
local skip, wanted = tonumber(ARGV[4]), tonumber(ARGV[5])

local hidden_scores, hidden_indexes = {}, {}
for _, banned in ipairs(redis.call('ZRANGEBYSCORE', bans, '(' .. now, '+inf')) do
  local score = redis.call('ZSCORE', board, banned)
  if score then
    hidden_scores[banned] = tonumber(score)
    hidden_indexes[#hidden_indexes + 1] = redis.call('ZREVRANK', board, banned)
  end
end

local function row(who, score)
  local rank = redis.call('ZCOUNT', board, '(' .. score, '+inf') + 1
  for _, hidden in pairs(hidden_scores) do
    if hidden > tonumber(score) then rank = rank - 1 end
  end
  return {rank, who, score}
end

local first = skip
table.sort(hidden_indexes)
for _, index in ipairs(hidden_indexes) do
  if index <= first then first = first + 1 end
end

local rows = {}
local range = redis.call('ZREVRANGE', board, first, first + wanted + #hidden_indexes - 1, 'WITHSCORES')
for index = 1, #range, 2 do
  if #rows < wanted and not hidden_scores[range[index]] then
    rows[#rows + 1] = row(range[index], range[index + 1])
  end
end

local own_score = not hidden_scores[person] and redis.call('ZSCORE', board, person)
local size = redis.call('ZCARD', board) - #hidden_indexes
return {rows, own_score and row(person, own_score), size, excluded and redis.call('SISMEMBER', excluded, pseudonym) or 0}
