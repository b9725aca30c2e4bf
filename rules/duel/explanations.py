"""What each of a duel's choices means, by the key of its ask."""

EXPLANATIONS = {
    "flinch": (
        "Whoever has the higher initiative chooses later each round, so can answer what the others chose, "
        "and strikes sooner.\n"
        "You may try once to swap places with someone above you: your d20 and skill against theirs. "
        "Failing costs nothing."
    ),
    "maneuver": (
        "Pick a maneuver, and how many of your dice attack. The rest defend you this round.\n"
        "Hiding is free, and keeps your choice from those who choose after you unless they beat your roll."
    ),
    "reaction": (
        "You are attacked before you have struck, so you can move offence dice to defence against it. "
        "They are then gone from your own.\n"
        "Dodge gives 2 defence dice for each, but doubles any damage that gets through.\n"
        "Parry gives 1 for each, and if you are unhurt you strike back at once with as many.\n"
        "Just defend keeps your attack whole. Odds compares the three."
    ),
    "counter": (
        "A foe is using an ability or a spell. You both roll proficiency + best modifier in dice.\n"
        "If you score more, they lose its benefit and still pay for it. Trying costs you nothing.\n"
        "You are asked because you may want it to work, as on another foe. "
        "To Counter unasked, choose a way to react when you declare."
    ),
    "countercharm": (
        "A foe is spending dice that a bard gave them. You roll your Defense dice against that bard's.\n"
        "Score more, and the dice are lost. Score less, and you lose a use of Bardic Inspiration."
    ),
    "inspiration": (
        "A bard has given you extra dice. You can add them all to this roll, or keep them for a later one.\n"
        "They can be spent only once."
    ),
    "reaction attack": (
        "A foe has left an opening, so you get a free attack: your offence dice against their defence.\n"
        "Your hits less their dodges is the Vigor that they lose. It spends none of your dice."
    ),
}
