import json
from pathlib import Path
from web import Site, serve

TOOL = {
    "name": "refund",
    "inputSchema": {"type": "object", "properties": {"order": {"type": "string"}}},
    "annotations": {"destructiveHint": True},  # The page asks for consent.
    "_meta": {"ui": {"resourceUri": "ui://shop/receipt"}},  # The tool has an app.
}
APP = {
    "uri": "ui://shop/receipt",
    "mimeType": "text/html;profile=mcp-app",
    "text": Path("app.html").read_text(encoding="utf-8"),
}
QUESTION = {
    "message": "Why is this order refunded?",
    "requestedSchema": {"type": "object", "properties": {"reason": {"type": "string"}}},
}


def refund(call):
    answer = call.get("inputResponses", {}).get("why")
    if not answer:
        asked = {"why": {"method": "elicitation/create", "params": QUESTION}}
        return {"resultType": "input_required", "inputRequests": asked}
    if answer["action"] != "accept":
        return {"content": [{"type": "text", "text": "Not refunded."}], "isError": True}
    text = f"Refunded {call['arguments'].get('order')}: {answer['content'].get('reason')}"
    return {"content": [{"type": "text", "text": text}]}


class Backend(Site):
    def api(self, body):
        match self.command, self.path.split("?")[0]:
            case "GET", "/api/servers":
                self.reply([{"id": "shop", "title": "Shop"}])
            case "GET", "/api/tools":
                self.reply({"tools": [TOOL]})
            case "GET", "/api/resource":
                self.reply({"contents": [APP]})
            case "POST", "/api/tool-call":
                self.reply(refund(json.loads(body)))
            case _:
                self.reply({"detail": "Not found"}, 404)


serve(Backend)
