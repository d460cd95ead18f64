"""Holds the templates that say what each behaviour does, as clauses that follow the name of a block or node.

A clause is used only if every placeholder in it passes its test:

    {slot}        The slot is set, and is neither zero nor false. Its value is shown.
    {slot!}       The slot is set, even to zero. Its value is shown.
    {slot?}       The same test as {slot}, but nothing is shown.
    {slot=value}  The slot has that value. Nothing is shown.
    {slot=}       The slot is not set. Nothing is shown.

Parameters that no clause mentions are listed after the clauses, so a behaviour does not need an entry here.
"""

from collections.abc import Mapping

_MAPS = {
    "frame": ("bounds the map from x {x0!} to {x1!} and y {y0!} to {y1!}", "counts as {size}"),
    "spawn": ("starts fighters at {points}",),
    "shape": (
        "spans x {x0!} to {x1!} and y {y0!} to {y1!}",
        "stands at x {x!} from y {y0!} to {y1!}",
        "is at {at}",
        "{rim?}has a rim",
        "is {width} wide and {height} high",
        "has a radius of {radius}",
        "runs from {start} to {end}",
        "runs along {line}",
        "has the corners {outline}",
    ),
    "power": ("{startsOn=False}is off until a wire turns it on",),
    "cycle": ("waits {delay}", "is on for {on} and off for {off} in turn", "warns {warn} ahead"),
    "schedule": ("{cues?}fires cues at set times", "starts over every {repeat}"),
    "occasion": (
        "happens at {at!}",
        "comes again every {every}",
        "warns {warn} ahead",
        "lasts {lasts}",
        "announces {text}",
    ),
    "ending": (
        "{at=}marks the intended ending once a wire begins it",
        "marks the intended ending at {at!} at the latest",
    ),
    "path": ("travels {repeat} by {path} at {speed}", "{path?}pauses {pause} at each point"),
    "spin": ("turns at {speed}",),
    "swing": ("swings {arc} each way about {pivot} every {period}",),
    "tilt": ("tips up to {limit} under a fighter's weight",),
    "slide": ("slides by {by}", "swings by {turn}", "takes {time} to move"),
    "rise": ("waits {delay}", "warns {warn} ahead", "rises to y {to!} at {speed}", "ebbs again after {hold}"),
    "drop": ("falls at {speed}",),
    "body": (
        "{oneWay=False}is solid",
        "{oneWay?}can be jumped through from below",
        "carries fighters at {belt}",
    ),
    "break": (
        "breaks after {health} damage",
        "gives way {after} after a step",
        "comes back after {respawn}",
        "warns for {warn} before a pulse breaks it",
    ),
    "climb": ("{swim=False}is climbed at {speed}", "{swim?}is swum at {speed}"),
    "hazard": ("{damage=}kills on touch", "does {damage} damage a second"),
    "force": ("pushes sideways at {pushX}", "pushes up at {pushY}", "pulls at {pull}"),
    "launch": ("throws fighters {height} high",),
    "teleport": ("takes fighters to {to}",),
    "sensor": (
        "{mode=presence}is on while {needs} or more fighters touch it",
        "{mode=toggle}changes with each press",
        "{mode=button}turns on with a press",
        "{mode=once}can be pressed once",
        "stays on for {hold}",
    ),
    "supply": ("offers one of {items} every {every}",),
    "decor": (
        "{layer=back}is behind the fighters",
        "{layer=middle}is over the ground",
        "{layer=front}is in front of the fighters",
        "rides on {on}",
    ),
    "tiling": ("lays out the sheet {image} from {at}",),
    "circle": ("is round, with a radius of {radius} around {at}",),
    "texture": ("paints {parts} with the image {image}",),
    "mural": ("shows the image {image} at {at}, {width} wide",),
    "sign": ("reads {text} at {at}",),
    "lamplight": ("lights {radius} around {at} in {colour}",),
    "ornaments": ("puts {kind} at {points}",),
    "weather": ("fills the view with {kind}",),
}
_FIGURES = {
    "running-time": ("makes the whole last {length}", "slows down for {slow}"),
    "mark": ("marks the moment {at!}", "stands for the {event}"),
    "window": (
        "{after=}starts at {at}",
        "starts {at} after {after}",
        "{at=0}starts with {after}",
        "answers each {event}",
        "lasts {duration}",
    ),
    "anchor": ("is on the {joint} of {on}", "{joint=}is on {on}", "{on=}is on the {joint}"),
    "actor": ("is the {role}, at x {x!} and facing {facing}",),
    "motion": ("moves {actor}", "plays the clip {clip}", "plays the take {take}", "strikes the poses {keys}"),
    "sever": ("cuts off the {joint} of {actor}",),
    "ghost": ("raises the ghost of {actor} by {rise}",),
    "attachment": ("shows the model {model}", "shows the image {image}"),
    "flight": ("throws {prop} {height} high",),
    "wearable": ("dresses the {weapon}", "{weapon=}dresses the fighter"),
    "film-link": ("plays {film} on a kill",),
    "particles": ("throws {count} particles", "throws {rate} particles a second"),
    "trail": ("leaves a trail {width} wide for {life}",),
    "radiance": ("draws a {style} of radius {radius}",),
    "words": ("says {text}",),
    "audio": (
        "plays {sound}",
        "plays the file {file}",
        "lowers the music to {duck}",
        "is heard within {range}",
    ),
    "shot": ("frames {width} around {centre}",),
    "shot-move": ("zooms by {zoom}", "pans by {pan}", "shakes the picture by {shake}"),
    "arena-fit": ("lets the film play in {arenas}",),
}
_SHARED = {
    "curve": ("goes through {keys}",),
    "noise": ("draws a number from {low!} to {high!}", "draws again every {every}"),
    "condition": (
        "shows {show} on the {fromTier} tier and up, with odds of {odds!}",
        "otherwise shows {otherwise}",
    ),
    "variance": ("varies {parameter} of {blocks} by a share of up to {by}",),
}
_NODES = {
    "start": ("fires as the round begins",),
    "tick": ("fires every {every}", "first at {after!}", "{times} times in all"),
    "match": ("gives the number alive, the leading score and the phase",),
    "chance": ("passes a pulse to yes with odds of {odds!}, and otherwise to no",),
    "pick": ("passes a pulse to one of {among} outputs at random",),
    "and": ("is on while all its inputs are",),
    "or": ("is on while any of its inputs is",),
    "xor": ("is on while an odd number of its inputs are",),
    "not": ("is on while its input is off",),
    "compare": (
        "{is=equal}is on while its number is {to!}",
        "{is=notEqual}is on while its number is not {to!}",
        "{is=above}is on while its number is above {to!}",
        "{is=atLeast}is on while its number is at least {to!}",
        "{is=below}is on while its number is below {to!}",
        "{is=atMost}is on while its number is at most {to!}",
    ),
    "edge": ("fires as its input turns on or off",),
    "gate": ("passes pulses while it is open",),
    "toggle": ("changes between on and off with each pulse", "{startOn?}begins on"),
    "latch": ("stays on from set until reset", "{startOn?}begins on"),
    "delay": ("repeats a pulse {by} later",),
    "lag": ("follows its input once that has held for {by}",),
    "timer": ("runs for {duration}", "{autostart?}starts with the round", "{repeat?}repeats"),
    "counter": ("counts from {start!}", "turns on at {target!}"),
    "machine": ("is in one of the states {states}", "{transitions?}moves between them by its transitions"),
}
CLAUSE_TEMPLATES: Mapping[str, tuple[str, ...]] = _MAPS | _FIGURES | _SHARED | _NODES
