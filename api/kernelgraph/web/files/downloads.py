"""File download responses."""

from starlette.responses import Response

from kernelgraph.web.headers import page_headers


def download(text: str, media_type: str, name: str, *, inline: bool = False) -> Response:
    return Response(
        (text if text.endswith("\n") else f"{text}\n").encode(errors="replace"),
        media_type=f"{media_type}; charset=utf-8",
        headers=download_headers(name, inline=inline),
    )


def download_headers(name: str, *, inline: bool = False) -> dict[str, str]:
    """`name` goes into a header unescaped, so never build it from user input."""
    disposition = f'{"inline" if inline else "attachment"}; filename="{name}"'
    return {**page_headers(), "Content-Disposition": disposition}
