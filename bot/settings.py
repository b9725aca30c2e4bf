"""The host's settings, from the environment or a `.env` file."""

from typing import Annotated, Literal

from pydantic import (
    AnyHttpUrl,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    WebsocketUrl,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from rules.refusal import Refusal

COMMANDS_PER_MINUTE = 60


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_file=".env", env_ignore_empty=True, extra="ignore")

    discord_token: SecretStr | None = None
    database_url: str = Field(default="sqlite+aiosqlite:///dicewarden.db", repr=False)
    #: Both addresses can point at a proxy. The API's includes the version.
    discord_api_url: AnyHttpUrl = AnyHttpUrl("https://discord.com/api/v10")
    discord_gateway_url: WebsocketUrl = WebsocketUrl("wss://gateway.discord.gg/")
    shard_count: int = Field(default=1, ge=1)
    #: The shards that this process serves, such as `0,1`. All of them, if unset.
    shard_ids: Annotated[tuple[int, ...], NoDecode] = ()
    #: Where /health and /metrics are served. Nowhere, if unset.
    health_port: int | None = Field(default=None, ge=1, le=65535)
    health_host: str = "127.0.0.1"
    #: For each user. 0 is no limit.
    commands_per_minute: int = Field(default=COMMANDS_PER_MINUTE, ge=0)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("shard_ids")
    @classmethod
    def _within_count(cls, ids: tuple[int, ...], info: ValidationInfo) -> tuple[int, ...]:
        every = range(info.data.get("shard_count", 1))
        if not all(shard in every for shard in ids):
            raise ValueError(f"each must be at least 0 and below SHARD_COUNT, which is {len(every)}")
        return tuple(sorted(set(ids or every)))

    @field_validator("log_level", mode="before")
    @classmethod
    def _capitalise(cls, value: str) -> str:
        return value.upper()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own message would repeat the values, which may be secret.
        problem = error.errors()[0]
        name = "".join(str(part).upper() for part in problem["loc"][:1])
        reason = problem["msg"].removeprefix("Value error, ")
        raise Refusal(f"The setting {name} is wrong: {reason}.") from None
    except (OSError, UnicodeError):
        raise Refusal("The .env file cannot be read: check its permissions, and save it as UTF-8.") from None
