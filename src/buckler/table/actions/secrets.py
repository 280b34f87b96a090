"""What the players see: who is hidden, who is masked, and which fight."""

from random import Random
from typing import Literal

from pydantic import ConfigDict, Field

from buckler.core import sheet
from buckler.core.fields import Name, Switch
from buckler.errors import BadInput, IllegalMove, under
from buckler.table.actions.base import SceneAction, logged
from buckler.table.log import Entry
from buckler.table.play.turns import Played
from buckler.table.players.secret_names import hushed, secret_names
from buckler.table.scene import Scene


class Hide(SceneAction):
    """Hide a combatant from the players, in their log too, or show it again."""

    do: Literal["hide"]
    who: Name = Field(description="The combatant.")
    hidden: Switch = Field(default=True, description="False shows it again.")

    def apply(self, scene: Scene, random: Random) -> Played:
        member = scene[self.who]
        does = "is hidden from the players" if self.hidden else "comes into view"
        entry = Entry.of(member, f" {does}", told=not self.hidden)
        return Played(scene.hiding(member, self.hidden), (entry,))


class Mask(SceneAction):
    """Give a combatant another name, side and weapons for the players, in their log too."""

    do: Literal["mask"]
    who: Name = Field(description="The combatant.")
    as_: Name | None = Field(default=None, alias="as", description="Leave it out to unmask.")
    side: Name | None = Field(
        default=None,
        description="The side that the players see. By default it is foes, unless its real side "
        "is theirs.",
    )
    weapons: dict[Name, Name] = Field(
        default_factory=dict,
        description="The name that they see for each weapon, by its real name. Other weapons go "
        "unnamed.",
    )
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    def apply(self, scene: Scene, random: Random) -> Played:
        member = scene[self.who]
        if not self.as_ and (self.side or self.weapons):
            raise BadInput("A mask needs a name. To take it off, unmask.", "as")
        if not self.as_ or (self.as_ == member.name and not self.side and not self.weapons):
            return logged(scene.masking(member, None), f"{member.name} is unmasked", member)
        with under("weapons"):
            arms = {member.who.fighter.weapon_named(w): name for w, name in self.weapons.items()}
        mask = sheet.Mask.read({"name": self.as_, "side": self.side, "weapons": arms})
        masked = scene.masking(member, mask)
        names = secret_names(masked).keys() - secret_names(scene).keys()
        masked, lines = hushed(masked, masked.members, names)
        entry = Entry.of("The players see ", member, f" as {masked.alias(member)}", lines=lines)
        return Played(masked, (entry,))


class Show(SceneAction):
    """Bring the players' link and the seats back to this fight."""

    do: Literal["show"]

    def apply(self, scene: Scene, random: Random) -> Played:
        if not scene.encounter.round:
            raise IllegalMove("The players come to this fight as it starts.")
        return Played(scene, (Entry(kind="note", text="The players are back on this fight"),))
