-- For wrk. Goes round the requests of a file, one a line: a key, and perhaps a range.
local requests, sent = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local key, range = line:match("(%S+) ?(%S*)")
    local headers = { Range = range ~= "" and range or nil }
    requests[#requests + 1] = wrk.format("GET", wrk.path .. "/" .. key, headers)
  end
end

function request()
  sent = sent % #requests + 1
  return requests[sent]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format("result requests=%d micros=%d p99=%d errors=%d\n",
    summary.requests, summary.duration, latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
