using System;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Packhouse.Game
{
    /// <summary>Synthesises stand-ins for the sounds that the profile says a game ships with. A real game has recordings.</summary>
    internal static class StockSounds
    {
        private const int SamplesPerSecond = 22050;
        private const float Amplitude = 0.3f * short.MaxValue;

        // Music, and any name that a later profile adds, is a slow drum.
        private static readonly Recipe Drum = new(seconds: 4, hertz: 90, endHertz: 55, noise: 0.1f, beats: 8, decay: 5);

        private static readonly Dictionary<string, Recipe> Recipes = new()
        {
            ["builtin:gunshot"] = new(0.4f, 4000, 200, noise: 1),
            ["builtin:ricochet"] = new(0.4f, 3000, 900, noise: 0.1f),
            ["builtin:reload"] = new(0.3f, 2500, 1500, noise: 0.7f, beats: 2, decay: 15),
            ["builtin:slash"] = new(0.25f, 6000, 1500, noise: 1),
            ["builtin:punch"] = new(0.15f, 220, 60, noise: 0.4f),
            ["builtin:crunch"] = new(0.3f, 1800, 500, noise: 1, beats: 4),
            ["builtin:thud"] = new(0.3f, 110, 40, noise: 0.2f),
            ["builtin:whoosh"] = new(0.4f, 300, 2000, noise: 1, decay: 2),
            ["builtin:bell"] = new(1.5f, 440, 440),
            ["builtin:chime"] = new(0.8f, 1320, 1320),
            ["builtin:coin"] = new(0.3f, 1975, 2100, beats: 2),
            ["builtin:laugh"] = new(0.7f, 330, 240, noise: 0.2f, beats: 5, decay: 3),
            ["builtin:cheer"] = new(1.2f, 900, 1400, noise: 1, decay: 2),
            ["builtin:slurp"] = new(0.5f, 300, 900, noise: 0.6f, beats: 3, decay: 2),
            ["builtin:horn"] = new(0.7f, 233, 233, decay: 1),
            ["wind"] = new(3, 250, 250, noise: 1, decay: 0),
            ["rain"] = new(3, 4000, 4000, noise: 1, decay: 0),
            ["birds"] = new(3, 2600, 4200, beats: 4, decay: 25),
            ["night"] = new(3, 4300, 4300, beats: 12, decay: 14),
            ["water"] = new(3, 900, 900, noise: 1, decay: 0),
            ["lava"] = new(3, 70, 160, noise: 0.8f, beats: 5, decay: 1),
            ["machinery"] = new(3, 100, 100, noise: 0.5f, beats: 9, decay: 2),
            ["crowd"] = new(3, 500, 500, noise: 1, decay: 0),
            ["drips"] = new(3, 900, 5000, beats: 3, decay: 30),
        };

        /// <summary>Returns a WAV file of the sound with this name.</summary>
        public static byte[] Synthesise(string name)
        {
            Recipe recipe = Recipes.GetValueOrDefault(name, Drum);
            int count = (int)(recipe.Seconds * SamplesPerSecond);
            using var file = new MemoryStream();
            using var writer = new BinaryWriter(file);
            WriteHeader(writer, count * sizeof(short));

            var random = new Random(0);
            float phase = 0;
            float noise = 0;
            for (int index = 0; index < count; index++)
            {
                float progress = (float)index * recipe.Beats / count % 1;
                float hertz = recipe.Hertz + (recipe.EndHertz - recipe.Hertz) * progress;
                float step = 2 * MathF.PI * hertz / SamplesPerSecond;
                phase += step;
                // The noise is filtered, so that it is as dull or as bright as the tone.
                noise += Math.Min(1, step) * (2 * (float)random.NextDouble() - 1 - noise);
                float sample = recipe.Noise * noise + (1 - recipe.Noise) * MathF.Sin(phase);
                writer.Write((short)(Amplitude * sample * MathF.Exp(-recipe.Decay * progress)));
            }

            return file.ToArray();
        }

        /// <summary>Writes the header of a mono WAV with 16 bits a sample.</summary>
        private static void WriteHeader(BinaryWriter writer, int sampleBytes)
        {
            const int HeaderBytesAfterSize = 36;
            const int FormatBytes = 16;
            const short Uncompressed = 1;
            const short Mono = 1;
            writer.Write(Encoding.ASCII.GetBytes("RIFF"));
            writer.Write(HeaderBytesAfterSize + sampleBytes);
            writer.Write(Encoding.ASCII.GetBytes("WAVEfmt "));
            writer.Write(FormatBytes);
            writer.Write(Uncompressed);
            writer.Write(Mono);
            writer.Write(SamplesPerSecond);
            writer.Write(SamplesPerSecond * sizeof(short));
            writer.Write((short)sizeof(short));
            writer.Write((short)(8 * sizeof(short)));
            writer.Write(Encoding.ASCII.GetBytes("data"));
            writer.Write(sampleBytes);
        }

        /// <summary>A tone that slides in pitch and dies away, once or more.</summary>
        private sealed class Recipe
        {
            public Recipe(float seconds, float hertz, float endHertz, float noise = 0, int beats = 1, float decay = 5) =>
                (Seconds, Hertz, EndHertz, Noise, Beats, Decay) = (seconds, hertz, endHertz, noise, beats, decay);

            public float Seconds { get; }

            public float Hertz { get; }

            public float EndHertz { get; }

            /// <summary>The share of it that is noise, from 0 to 1.</summary>
            public float Noise { get; }

            /// <summary>How many times it sounds.</summary>
            public int Beats { get; }

            /// <summary>How fast each beat dies away. At 0 it is steady.</summary>
            public float Decay { get; }
        }
    }
}
