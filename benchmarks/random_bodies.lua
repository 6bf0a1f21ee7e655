-- wrk posts the bodies in a file, which is already shuffled, and ends with one line of JSON.
-- A line that starts with "{" begins a body, and each line after it is one way to end that body.
local starts, endings, headers, requests, sent = {}, {}, {}, {}, 0

local function stop_on_errors(_, _, body)
  if body:find('"errors":[', 1, true) then
    print(body:sub(1, 1000) .. '\n{"failures": 1}')
    os.exit(1)
  end
end

function init(args)
  for token in (args[2] or ""):gmatch("[^,]+") do
    headers[#headers + 1] = { ["Content-Type"] = "application/json", ["Authorization"] = "Bearer " .. token }
  end
  headers[1] = headers[1] or { ["Content-Type"] = "application/json" }
  local start
  for line in io.lines(args[1]) do
    if line:sub(1, 1) == "{" then
      start = line
    else
      starts[#starts + 1], endings[#endings + 1] = start, line
    end
  end
  if args[3] == "read" then response = stop_on_errors end
  print("ready")
  io.stdout:flush()
end

function request()
  local body, caller = sent % #endings + 1, sent % #headers + 1
  local key = body * #headers + caller
  sent = sent + 1
  requests[key] = requests[key] or wrk.format("POST", nil, headers[caller], starts[body] .. endings[body])
  return requests[key]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests": %d, "seconds": %f, "median_ms": %f, "p99_ms": %f, "failures": %d}',
    summary.requests, summary.duration / 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
