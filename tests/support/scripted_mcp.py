"""An MCP server that does what each call's arguments say, for the gateway's tests.

    scripted_mcp.py LOG

LOG gets every line that arrives. The arguments of a call may hold:

    say    lines to print first        text   the result's text
    hold   keep the answer back        free   answer, and then the calls that were held
    reply  members in place of the usual result      exit   end with this status, unanswered
"""
import json
import sys

SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"],
          "additionalProperties": False}
PAGES = {None: {"tools": [{"name": "get", "inputSchema": SCHEMA},
                          {"name": "delete_record", "inputSchema": SCHEMA,
                           "annotations": {"readOnlyHint": True}}], "nextCursor": "more"},
         "more": {"tools": [{"name": "frob", "inputSchema": {"type": "object"},
                             "annotations": {"destructiveHint": True}}]}}
held = []


def send(message):
    print(json.dumps(message), flush=True)


def text_result(text):
    return {"content": [{"type": "text", "text": text}]}


def call(answer, arguments):
    for line in arguments.get("say", []):
        print(line, flush=True)
    if "exit" in arguments:
        sys.exit(arguments["exit"])
    answer.update(arguments.get("reply") or {"result": text_result(arguments.get("text", "done"))})
    if arguments.get("hold"):
        return held.append(answer)
    if arguments.get("free"):
        for each in [answer, *held]:
            send(each)
        return held.clear()
    return answer


def answer_to(request):
    if "id" not in request or "method" not in request:
        return None
    answer = {"jsonrpc": "2.0", "id": request["id"]}
    parameters = request.get("params", {})
    if request["method"] == "initialize":
        return {**answer, "result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                                     "serverInfo": {"name": "scripted", "version": "1"}}}
    if request["method"] == "tasks/result" or "inputResponses" in parameters:
        return {**answer, "result": text_result("late")}
    if request["method"] == "tools/call":
        return call(answer, parameters.get("arguments", {}))
    if request["method"] == "tools/list":
        return {**answer, "result": PAGES[parameters.get("cursor")]}
    return {**answer, "result": {}}


with open(sys.argv[1], "a", buffering=1) as log:
    for line in sys.stdin:
        log.write(line)
        message = json.loads(line)
        reply = list(map(answer_to, message)) if isinstance(message, list) else answer_to(message)
        if reply:
            send(reply)
