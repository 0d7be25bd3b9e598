-- Compare and append, for many tables in one call.
--
-- KEYS:    each table's ledger, in order; then the keys of the snapshots that are due.
-- ARGV[1]: MessagePack, for each table: {id, head, lines, whether a snapshot is due}.
-- ARGV[2]: a pattern for every process's channel. ARGV[3]: the caller's own. Then the snapshots.
-- Returns, for each table: 1 (the head matched), 0 (it has moved) or an error's text.

local batch = cmsgpack.unpack(ARGV[1])
local results, marks = {}, {}
local snapshots, grown = 0, false

for i, append in ipairs(batch) do
  local head, lines, snapshot_due = append[2], append[3], append[4]
  if snapshot_due then snapshots = snapshots + 1 end

  local reply = redis.pcall('LINDEX', KEYS[i], '-1')
  local matches = type(reply) == 'string' and string.sub(reply, 1, #head) == head
  marks[i] = '-'
  if matches and #lines > 0 then
    reply = redis.pcall('RPUSH', KEYS[i], unpack(lines))
    if type(reply) == 'number' then
      if snapshot_due then redis.pcall('SET', KEYS[#batch + snapshots], ARGV[3 + snapshots]) end
      marks[i], grown = '+', true
    end
  end
  results[i] = type(reply) == 'table' and reply.err or (matches and 1 or 0)
end

-- The lines are stored, so nothing below may fail the call.
if grown then
  for _, channel in ipairs(redis.pcall('PUBSUB', 'CHANNELS', ARGV[2])) do
    if channel ~= ARGV[3] then redis.pcall('PUBLISH', channel, table.concat(marks) .. ' ' .. ARGV[1]) end
  end
end

return results
