using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>One step of a script. Its text is the step as it was written.</summary>
    internal sealed record Command(long Tick, string Action, string Arguments, string Text)
    {
        /// <summary>Whether it changes the content, and does not only look at it.</summary>
        public bool Acts => Action is not ("get" or "screenshot" or "quit");

        /// <summary>Returns its arguments. The last keeps any further colons.</summary>
        /// <exception cref="RefusalException">It does not have one for each name.</exception>
        public string[] Split(params string[] names)
        {
            string[] arguments = Arguments.Split(':', names.Length).Select(argument => argument.Trim()).ToArray();
            if (arguments.Length != names.Length || arguments.Contains(""))
            {
                throw Script.Mistake($"\"{Text}\" has the wrong arguments", $"Write it as TIME:{Action}:{string.Join(":", names)}.");
            }

            return arguments;
        }
    }

    /// <summary>A script of <c>studio play</c>: <c>TIME:ACTION[:ARGS]</c>, joined by <c>;</c>.</summary>
    internal sealed class Script
    {
        private const long DefaultTicks = 60 * Units.TicksPerSecond;
        private const long MaxTicks = 600 * Units.TicksPerSecond;
        private const int MaxMistakes = 10;

        private Script(Command[] commands) => Commands = commands;

        /// <summary>The commands, in order of time.</summary>
        public Command[] Commands { get; }

        /// <exception cref="RefusalException">A command has no time or no action.</exception>
        public static Script Parse(string text)
        {
            IEnumerable<string> steps = text.Split(';', '\n').Select(step => step.Trim()).Where(step => step.Length > 0);
            return new Script(CheckEach(steps, ParseCommand).OrderBy(command => command.Tick).ToArray());
        }

        /// <summary>Returns what a check makes of each step of a script.</summary>
        /// <exception cref="RefusalException">Some are wrong. It has the first few different mistakes.</exception>
        public static TResult[] CheckEach<TStep, TResult>(IEnumerable<TStep> steps, Func<TStep, TResult> check)
        {
            var results = new List<TResult>();
            var mistakes = new List<Finding>();
            foreach (TStep step in steps.TakeWhile(_ => mistakes.Count < MaxMistakes))
            {
                try
                {
                    results.Add(check(step));
                }
                catch (RefusalException refusal)
                {
                    mistakes = mistakes.Union(refusal.Findings).ToList();
                }
            }

            return mistakes.Count == 0 ? results.ToArray() : throw new RefusalException(mistakes.ToArray());
        }

        /// <summary>Returns the tick that a time such as <c>1.5s</c> names, rounded to the nearest.</summary>
        public static long ParseTime(string text)
        {
            string written = text.Trim();
            if (Quantity.ReadUnrounded(written == "0" ? "0t" : written, "time") is not decimal ticks)
            {
                throw Mistake($"\"{text}\" is not a time", "Write a number with its unit, such as 1.5s, 250ms or 72t.");
            }

            decimal tick = Math.Round(ticks, MidpointRounding.AwayFromZero);
            if ((ticks != 0 && ticks < 1) || tick > MaxTicks)
            {
                throw Mistake($"\"{text}\" is out of range", "Use 0s, or a time from one tick to ten minutes.");
            }

            return (long)tick;
        }

        /// <summary>Returns the number that a script's value stands for. True and on are 1, and false and off are 0.</summary>
        public static long ParseValue(string text) => text.ToLowerInvariant() switch
        {
            "true" or "on" => 1,
            "false" or "off" => 0,
            _ when Regex.IsMatch(text, "^-?[0-9]{1,9}$") => long.Parse(text, CultureInfo.InvariantCulture),
            _ => throw Mistake($"\"{text}\" is not a value to set", "Write on, off or a whole number."),
        };

        public static RefusalException Mistake(string found, string hint) => new(new Finding("bad-script", found, hint));

        /// <summary>Returns the tick at which a run ends: at its length, or else at its last command, and never after a <c>quit</c>.</summary>
        /// <exception cref="RefusalException">A command comes after that.</exception>
        public long LastTick(string? length)
        {
            long end = length is null ? Commands.LastOrDefault()?.Tick ?? DefaultTicks : ParseTime(length);
            end = Math.Min(end, Commands.FirstOrDefault(command => command.Action == "quit")?.Tick ?? MaxTicks);
            Command? late = Commands.FirstOrDefault(command => command.Tick > end && command.Action != "quit");
            return late is null ? end : throw Mistake($"{late.Text} comes after the run has ended", "Move it earlier, or end the run later.");
        }

        private static Command ParseCommand(string text)
        {
            string[] parts = text.Split(':', 3);
            if (parts.Length < 2)
            {
                throw Mistake($"\"{text}\" is not a command", "Write a time and an action: \"3s:quit\".");
            }

            return new Command(ParseTime(parts[0]), parts[1].Trim(), parts.ElementAtOrDefault(2) ?? "", text);
        }
    }
}
