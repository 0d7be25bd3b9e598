-- Compare and append, for many tables in one call.
--
-- KEYS:    each table's ledger, in order; then the keys of the snapshots that are due.
-- ARGV[1]: MessagePack, for each table: {id, head, lines, whether a snapshot is due}.
-- ARGV[2]: a pattern for every process's channel. ARGV[3]: the caller's own. Then the snapshots.
-- Returns, for each table: 1 (the head matched), 0 (it has moved) or an error's text.

local batch = cmsgpack.unpack(ARGV[1])
local results, grown, snapshots = {}, {}, 0

for i, append in ipairs(batch) do
  local head, lines, snapshot_due = append[2], append[3], append[4]
  if snapshot_due then snapshots = snapshots + 1 end

  local reply = redis.pcall('LINDEX', KEYS[i], '-1')
  local matches = type(reply) == 'string' and string.sub(reply, 1, #head) == head
  if matches and #lines > 0 then
    reply = redis.pcall('RPUSH', KEYS[i], unpack(lines))
    if type(reply) == 'number' then
      if snapshot_due then redis.pcall('SET', KEYS[#batch + snapshots], ARGV[3 + snapshots]) end
      grown[#grown + 1] = append
    end
  end
  results[i] = type(reply) == 'table' and reply.err or (matches and 1 or 0)
end

-- The lines are stored, so nothing below may fail the call.
for _, channel in ipairs(#grown > 0 and redis.pcall('PUBSUB', 'CHANNELS', ARGV[2]) or {}) do
  if channel ~= ARGV[3] then
    local names, wanted = {}, {}
    for i, append in ipairs(grown) do names[i] = channel .. ':' .. append[1] end
    local watchers = redis.pcall('PUBSUB', 'SHARDNUMSUB', unpack(names))
    for i, append in ipairs(grown) do
      if watchers[2 * i] ~= 0 then wanted[#wanted + 1] = append end
    end
    if #wanted > 0 then redis.pcall('PUBLISH', channel, cmsgpack.pack(wanted)) end
  end
end

return results
