// Two ways to store a flip. Each gives a function that answers [result, seq, tokens left, tokens gained].

const FLIP = `
local pool, log, stored = unpack(KEYS)
local from, to, entry = unpack(ARGV)
local seq = redis.call('GET', stored)
if seq then return {'duplicate', tonumber(seq)} end
if tonumber(redis.call('HGET', pool, from)) < 1 then return {'not_enough'} end
seq = redis.call('RPUSH', log, entry)
redis.call('SET', stored, seq, 'EX', 600)
return {'stored', seq, redis.call('HINCRBY', pool, from, -1), redis.call('HINCRBY', pool, to, 1)}
`;

/** As is usual: the state is in Redis, and each command runs a script. */
export function oneByOne(redis) {
  redis.defineCommand("flip", { numberOfKeys: 3, lua: FLIP });
  return (table, id, from, to, entry) =>
    redis.flip(`${table}:pool`, `${table}:log`, `${table}:stored:${id}`, from, to, entry);
}

const APPEND = `
for i, log in ipairs(KEYS) do
  if redis.call('LLEN', log) ~= tonumber(ARGV[2 * i - 1]) then return redis.error_reply('the head has moved') end
  redis.call('RPUSH', log, ARGV[2 * i])
end
return redis.call('PUBSUB', 'CHANNELS', 'peer:*')
`;
const IDS_REMEMBERED = 256;

/**
 * As Tokenflip does: the state is in memory, one script in flight appends all that waited, and nothing is
 * published while no other process listens. Unlike Tokenflip, it cannot recover from a moved head.
 */
export function inBatches(redis) {
  redis.defineCommand("appendAll", { lua: APPEND });
  const tables = new Map();
  let waiting = [];
  let writing = false;

  async function write() {
    while (waiting.length) {
      const batch = waiting;
      waiting = [];
      const appends = batch.flatMap(({ head, entry }) => [head, entry]);
      await redis.appendAll(batch.length, batch.map(({ log }) => log).concat(appends));
      for (const { tell } of batch) tell();
    }
    writing = false;
  }

  async function load(table) {
    const [seq, pool] = await Promise.all([redis.llen(`${table}:log`), redis.hgetall(`${table}:pool`)]);
    const state = { seq, pool: { players: Number(pool.players), dm: Number(pool.dm) }, ids: new Map() };
    if (!tables.has(table)) tables.set(table, state);
    return tables.get(table);
  }

  return async (table, id, from, to, entry) => {
    const state = tables.get(table) ?? (await load(table));
    const { ids, pool } = state;
    if (ids.has(id)) return ["duplicate", ids.get(id)];
    if (pool[from] < 1) return ["not_enough"];
    const head = state.seq++;
    const answer = ["stored", state.seq, --pool[from], ++pool[to]];
    ids.set(id, state.seq);
    if (ids.size > IDS_REMEMBERED) ids.delete(ids.keys().next().value);
    if (!writing) setImmediate(write);
    writing = true;
    return new Promise((resolve) =>
      waiting.push({ log: `${table}:log`, head, entry, tell: () => resolve(answer) }),
    );
  };
}
