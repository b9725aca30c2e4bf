"""The host's settings, from the environment or a `.env` file."""

from pydantic import SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from rules.refusal import Refusal


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_file=".env", env_ignore_empty=True, extra="ignore")

    discord_token: SecretStr | None = None
    database_url: str = "sqlite+aiosqlite:///dicewarden.db"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own message would repeat the values, which may be secret.
        problem = error.errors()[0]
        name = "".join(str(part).upper() for part in problem["loc"][:1])
        raise Refusal(f"The setting {name} is wrong: {problem['msg']}.") from None
