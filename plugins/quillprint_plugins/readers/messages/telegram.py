"""Telegram Desktop's export in JSON, of one chat or of a whole account.

The format is described at https://core.telegram.org/import-export.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from quillprint import Document, InputError
from quillprint.reading.source import FileInfo, Sender, Source, message
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.paragraphs import whole_characters

_KEYS = frozenset({
    "chats", "left_chats", "list", "messages", "type", "date", "from", "from_id", "text",
    "forwarded_from", "via_bot",
})  # fmt: skip
_START = re.compile(
    r'\s*\{\s*"about"\s*:\s*"[^"]*Telegram'
    r'|\s*\{[^\[\]]{0,2000}?"messages"\s*:\s*\[\s*\{(?=[^{]{0,2000}"(?:from|actor)(?:_id)?"\s*:)'
    r'[^{]{0,2000}"type"\s*:\s*"(?:message|service)"'
    r'|\s*\{[^\[\]]{0,2000}?"type"\s*:\s*"(?:personal_chat|saved_messages|bot_chat'
    r'|(?:private|public)_(?:group|supergroup|channel))"[^\[\]]{0,200}"messages"\s*:'
    r'|\s*\{[^\[\]]{0,5000}?"chats"\s*:\s*\{[^\[\]]{0,2000}"list"\s*:'
)
# The folders in which an export keeps the files that were sent.
_MEDIA_FOLDERS = frozenset(
    ["files", "photos", "stickers", "video_files", "voice_messages", "round_video_messages"]
)


def is_export(text: str) -> bool:
    """Whether this JSON starts as Telegram's does."""
    return _START.match(text[:10_000]) is not None


def is_sent_file(path: tuple[str, ...]) -> bool:
    """Whether an export keeps sent files at this path. An account's has a folder for each chat."""
    folders = path[:-1] if path[:1] == ("chats",) else path[:-1][:1]
    return not _MEDIA_FOLDERS.isdisjoint(folders)


def read_export(source: Source, text: str) -> Iterator[Document | InputError]:
    """Yield each message, without service messages and what was forwarded, quoted or a bot's."""
    limits.check_size(source, limits.MOST_CHAT_BYTES, "a chat")
    try:
        # Most of an export is keys that are not needed, and its text a second time.
        export = json.loads(text, strict=False, object_pairs_hook=_needed)
        lists = (export.get(key, {}).get("list", ()) for key in ("chats", "left_chats"))
        chats = [export, *(chat for listed in lists for chat in listed)]
        sent = [m for chat in chats for m in chat.get("messages", ()) if m["type"] != "service"]
        senders = _senders(sent)
        for number, one in enumerate(sent, 1):
            is_own = "forwarded_from" not in one and "via_bot" not in one
            yield message(
                f"{source.name}#{number}",
                _text(one.get("text") or "") if is_own else "",
                senders[_account(one)],
                file=FileInfo(created=str(one["date"]) if "date" in one else None),
            )
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source.name}:{error.lineno}: not valid JSON: {error.msg.removesuffix(' at')}. "
            "Export the chat again."
        ) from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{source.name}: this export of Telegram's is damaged.") from error


def _needed(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in pairs if key in _KEYS}


def _account(sent: dict[str, Any]) -> str:
    return whole_characters(str(sent.get("from_id") or sent.get("from") or ""))


def _senders(sent: list[dict[str, Any]]) -> dict[str, Sender]:
    """Each account under its last name. Accounts that share a name are told apart by their ids."""
    names = {
        _account(one): " ".join(whole_characters(one.get("from") or "").split()) for one in sent
    }
    accounts = defaultdict(list)
    for account, name in names.items():
        accounts[name].append(account)
    return {
        account: Sender(f"{name} ({account})" if name and accounts[name][1:2] else name, account)
        for account, name in names.items()
    }


def _text(text: str | list[Any]) -> str:
    """Return a message's text, which is a list of strings and entities if it is formatted."""
    pieces = (
        piece if isinstance(piece, str) else "" if piece["type"] == "blockquote" else piece["text"]
        for piece in ([text] if isinstance(text, str) else text)
    )
    return whole_characters("".join(pieces)).strip()
