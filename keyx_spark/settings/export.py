"""The settings of `keyx export`."""

import re
from dataclasses import dataclass

from keyx_spark.errors import UsageError
from keyx_spark.settings.base import SettingGroup, setting

ENGINES = ("opensearch", "elasticsearch")


@dataclass(frozen=True, repr=False)  # the URL may hold a password
class ExportSettings(SettingGroup):
    url: str | None = setting(None, "The search server, such as https://search.example.com:9200.")
    engine: str = setting("opensearch", "Whose client to use.", choices=ENGINES)
    target: str | None = setting(None, "The search index or alias to write to.")
    target_field: str = setting("keyx", "The one field of a search document that keyx writes.")
    export_name: str | None = setting(
        None,
        "Marks what this index exported, so that it never removes another's phrases. "
        "Default: a hash of the index's path.",
    )
    create_documents: bool = setting(True, "Create the search documents that do not exist.")
    delete_documents: bool = setting(
        False,
        "When a document leaves the index, delete its whole search document, "
        "and not only keyx's field.",
    )
    resend: bool = setting(False, "Send every document, changed or not.")
    credentials_file: str | None = setting(
        None,
        "File with one line: USER:PASSWORD, or an encoded API key. "
        "Default: the variables KEYX_USERNAME and KEYX_PASSWORD, or KEYX_API_KEY.",
    )
    ca_file: str | None = setting(
        None, "PEM file of the certificate authorities to trust. Default: the system's."
    )
    verify_tls: bool = setting(True, "Check the server's certificate.")
    connections: int = setting(4, "Most requests to the server at once.", minimum=1, maximum=1024)
    bulk_documents: int = setting(
        1000, "Most documents per bulk request or bulk file.", minimum=1, maximum=1_000_000
    )
    request_retries: int = setting(
        8,
        "How often to try again when the server is busy or out of reach. The waits double, "
        "from half a second up to a minute.",
        minimum=0,
        maximum=100,
    )
    request_timeout: float = setting(60.0, "Seconds to wait for one answer.", minimum=0.1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"[A-Za-z][\w-]*", self.target_field, re.ASCII):
            raise UsageError(
                f"target_field must be a top-level field named with letters, digits, _ and -, "
                f"not {self.target_field!r}."
            )
        if self.target is not None and not _is_index_name(self.target):
            raise UsageError(
                "target must name one search index or alias, in lower case, without spaces, "
                'without any of \\/*?"<>|,#: and not starting with _, - or +.'
            )
        if self.export_name == "":
            raise UsageError("export_name is empty. Give one, or leave the setting out.")


def _is_index_name(name: str) -> bool:
    plain = re.fullmatch(r'(?![_+-]|\.\.?$)[^\s\\/*?"<>|,#:]+', name)
    return bool(plain) and name == name.lower()
