"""What every request passes through: counting, faults, the token check and rate limits."""

import asyncio
import json
import math
import time
from functools import partial

from aiohttp import web

from tests.fakes.chance import date_responses
from tests.fakes.discord.limits import Invalid
from tests.fakes.discord.rest import ROUTES, Rest
from tests.fakes.discord.world import APPLICATION_ID, TOKEN, Refusal

API_PATH = "/api/v10"


def application(fake):
    rest = Rest(fake)
    app = web.Application(client_max_size=32 * 2**20)
    date_responses(app, lambda: fake.clock() + fake.clock_offset)
    for method, path, route in ROUTES:
        own_path = API_PATH + path.replace(APPLICATION_ID, fake.application_id)
        app.router.add_route(method, own_path, _bound(_serve, fake, getattr(rest, route)))
    app.router.add_get("/gateway", fake.gateway.serve)
    app.router.add_get("/uploads/{id}", _bound(_serve_upload, fake))
    app.router.add_route("*", "/{path:.*}", _bound(_serve_unknown, fake))
    return app


def _bound(function, *arguments):
    async def handle(request):
        return await function(*arguments, request)

    return handle


async def _serve_upload(fake, request):
    return web.Response(body=fake.uploads[request.match_info["id"]])


async def _serve_unknown(fake, request):
    fake.violations.append(f"no route for {request.method} {request.path}")
    return _json(404, {"code": 0, "message": "404: Not Found"})


async def _serve(fake, handler, request):
    route = handler.__name__
    body, files = await _read(request)
    fake.requests[route] += 1
    fake.received.append((route, body, files))
    answer = partial(_answer, fake, handler, request, body, files)
    try:
        if fault := fake.faults.draw(route):
            if exchange := fake.exchanges.get(request.match_info.get("token")):
                exchange.is_excused = True
            return await _misbehave(fault, request, answer)
        return answer()
    finally:
        fake.last_heard = time.monotonic()


async def _read(request):
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else None), {}
    parts = dict(await request.post())
    body = json.loads(parts.pop("payload_json"))
    files = {}
    for part in parts.values():
        with part.file:
            files[part.filename] = part.file.read()
    return body, files


async def _misbehave(fault, request, answer):
    match fault.kind:
        case "throttle" | "throttle_globally":
            return _too_many(fault.seconds, is_global=fault.kind == "throttle_globally")
        case "cloudflare_code":
            return _json(403, {"code": 40333, "message": "internal network error"})
        case "cloudflare_page":
            return web.Response(status=403, text="<html>Blocked</html>", content_type="text/html")
        case "unknown_403":
            return _json(403, {"code": 49999, "message": "A refusal of next year"})
        case "error":
            return web.Response(status=503, text="upstream connect error")
        case "error_after":
            answer()
            return web.Response(status=502, text="Bad Gateway")
        case "timeout":
            await asyncio.sleep(fault.seconds)
            if request.transport:
                request.transport.abort()
            return web.Response(status=504)
        case "delay":
            await asyncio.sleep(fault.seconds)
            return answer()
        case "slow_answer":
            response = answer()
            await asyncio.sleep(fault.seconds)
            return response


def _answer(fake, handler, request, body, files):
    route, path = handler.__name__, request.match_info
    if seconds := fake.rate_limits.banned_for(route):
        fake.refusals[429] += 1
        page, wait = "<html>Error 1015</html>", {"Retry-After": str(math.ceil(seconds))}
        return web.Response(status=429, text=page, content_type="text/html", headers=wait)
    if "token" not in path:
        if request.headers.get("Authorization") != f"Bot {TOKEN}" or fake.is_token_revoked:
            fake.refusals[401] += 1
            return _json(401, {"code": 0, "message": "401: Unauthorized"})
        _, left, seconds = fake.rate_limits.spend("global", "")
        if left < 0 or fake.rate_limits.limited_for:
            fake.refusals[429] += 1
            return _too_many(fake.rate_limits.limited_for or seconds, is_global=True)
    if route == "follow_up":
        _, left, seconds = fake.rate_limits.spend("follow_ups", "")
        if left < 0:
            fake.refusals[429] += 1
            return _too_many(seconds, is_global=False)
    size, left, seconds = fake.rate_limits.spend(route, path.get("channel") or path.get("token"))
    if left < 0:
        fake.refusals[429] += 1
        return _too_many(seconds, is_global=False)
    response = _run(fake, partial(handler, body, files, **path, **request.query), route)
    response.headers.update(
        {
            "X-RateLimit-Bucket": route,
            "X-RateLimit-Limit": str(size),
            "X-RateLimit-Remaining": str(left),
            "X-RateLimit-Reset-After": f"{seconds + 0.001:.3f}",
        }
    )
    return response


def _run(fake, handle, route):
    try:
        result = handle()
    except Refusal as refusal:
        fake.refusals[refusal.body["code"]] += 1
        if refusal.status == 429:
            return _too_many(3600, is_global=False, **refusal.body)
        return _json(refusal.status, refusal.body)
    except (Invalid, KeyError, TypeError) as problem:
        fake.violations.append(f"{route}: {problem!r}")
        return _json(400, {"code": 50035, "message": f"Invalid Form Body: {problem}"})
    return web.Response(status=204) if result is None else _json(200, result)


def _too_many(seconds, is_global, **details):
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": is_global}
    # discord.py takes a 429 without Via for a ban, and does not retry.
    return _json(429, body | details, {"Via": "1.1 google"})


def _json(status, body, headers=None):
    # discord.py reads JSON only if the content type has no charset.
    content = json.dumps(body).encode()
    return web.Response(
        status=status, body=content, content_type="application/json", headers=headers
    )
