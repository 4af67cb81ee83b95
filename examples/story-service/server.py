"""A story service that knows nothing of narrbench. Usage: python server.py"""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

STORIES = Path(__file__).with_name("stories")


def tell(order: dict[str, Any]) -> dict[str, Any]:
    """A real service would ask a model here."""
    files = {path.stem: path for path in STORIES.iterdir()}
    text = files[f"{order['theme']}.{order['locale']}"].read_text("utf-8")
    name, *pages = text.format(child=order["kid"]["name"]).strip().split("\n\n")
    style = "crayon" if order["kid"]["age"] < 5 else "watercolor"
    pages_out = [{"body": page, "image_prompt": f"{style}: {page}"} for page in pages]
    return {"status": "ready", "story": {"name": name, "pages": pages_out}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        try:
            order = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, reply = 200, tell(order)
        except (KeyError, TypeError, ValueError) as error:
            status, reply = 400, {"error": f"bad order: {error}"}
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def make_server(port: int) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    make_server(8765).serve_forever()
