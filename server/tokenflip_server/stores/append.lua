-- Compare and append, for many tables in one call.
--
-- KEYS:    for each table, its ledger, and its snapshot if one is due.
-- ARGV[1]: a pattern for every process's channel. ARGV[2]: the caller's own.
-- ARGV[3]: a MessagePack list of each table's id, head, number of lines, and whether a snapshot is due.
-- Then:    for each table, its lines and that snapshot. Packed with the rest, Lua would hash them twice.
-- Returns, for each table: 1 (the head matched), 0 (it has moved) or an error's text.

local others = {}
for _, channel in ipairs(redis.pcall('PUBSUB', 'CHANNELS', ARGV[1])) do
  if channel ~= ARGV[2] then others[#others + 1] = channel end
end

local outline, results, grown = cmsgpack.unpack(ARGV[3]), {}, {}
local key, first = 1, 4

for at = 1, #outline, 4 do
  local id, head, lines, snapshot_due = unpack(outline, at, at + 3)
  local last = first + lines - 1

  local reply = redis.pcall('LINDEX', KEYS[key], '-1')
  local matches = type(reply) == 'string' and string.sub(reply, 1, #head) == head
  if matches and lines > 0 then
    reply = redis.pcall('RPUSH', KEYS[key], unpack(ARGV, first, last))
    if type(reply) == 'number' then
      if snapshot_due then redis.pcall('SET', KEYS[key + 1], ARGV[last + 1]) end
      if #others > 0 then grown[#grown + 1] = {id, head, {unpack(ARGV, first, last)}} end
    end
  end
  results[#results + 1] = type(reply) == 'table' and reply.err or (matches and 1 or 0)

  local used = snapshot_due and 2 or 1
  key, first = key + used, last + used
end

-- The lines are stored, so nothing below may fail the call.
for _, channel in ipairs(#grown > 0 and others or {}) do
  local names, wanted = {}, {}
  for i, append in ipairs(grown) do names[i] = channel .. ':' .. append[1] end
  local watchers = redis.pcall('PUBSUB', 'SHARDNUMSUB', unpack(names))
  for i, append in ipairs(grown) do
    if watchers[2 * i] ~= 0 then wanted[#wanted + 1] = append end
  end
  if #wanted > 0 then redis.pcall('PUBLISH', channel, cmsgpack.pack(wanted)) end
end

return results
