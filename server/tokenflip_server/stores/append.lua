-- Compare and append, for many tables in one call.
--
-- KEYS:    each table's ledger, in order; then the snapshots that are due, in order.
-- ARGV[1]: MessagePack, for each table: {head, lines, snapshot or false, channel, whether we listen on it}.
-- ARGV[2]: who is writing, so that it can ignore its own hints.
-- Returns, for each table: 1 (stored), 0 (the head has moved) or an error's text.

local batch = cmsgpack.unpack(ARGV[1])
local results, channels, ourselves = {}, {}, {}
local snapshot_key = #batch

for i, append in ipairs(batch) do
  local head, lines, snapshot, channel, listening = unpack(append)
  if snapshot then snapshot_key = snapshot_key + 1 end

  local reply = redis.pcall('LINDEX', KEYS[i], -1)
  local result = type(reply) == 'string' and string.sub(reply, 1, #head) == head and 1 or 0
  if result == 1 and #lines > 0 then
    reply = redis.pcall('RPUSH', KEYS[i], unpack(lines))
    if type(reply) == 'number' then
      if snapshot then redis.pcall('SET', KEYS[snapshot_key], snapshot) end
      channels[#channels + 1] = channel
      ourselves[#channels] = listening and 1 or 0
    end
  end
  results[i] = type(reply) == 'table' and reply.err or result
end

-- The lines are stored, so nothing below may fail the call.
if #channels > 0 then
  local listeners = redis.pcall('PUBSUB', 'NUMSUB', unpack(channels))
  for i, channel in ipairs(channels) do
    if listeners.err or listeners[2 * i] > ourselves[i] then redis.pcall('PUBLISH', channel, ARGV[2]) end
  end
end

return results
