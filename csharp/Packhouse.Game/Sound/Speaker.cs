using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Game
{
    /// <summary>Plays the sounds that are asked for in each frame, and stops the rest. With no audio device it does nothing.</summary>
    internal sealed class Speaker : IDisposable
    {
        private const int SamplesPerSecond = 44100;

        // 23 ms: a sound starts within two frames.
        private const int BufferSamples = 1024;
        private const int ChannelCount = 64;

        private readonly bool _isOpen;

        // By an asset's hash, or by the name of one of the game's own sounds.
        private readonly Dictionary<string, IntPtr> _chunks = new();
        private readonly Channel[] _channels = Enumerable.Range(0, ChannelCount).Select(number => new Channel(number)).ToArray();

        public Speaker()
        {
            _isOpen = Mixer.Mix_OpenAudio(SamplesPerSecond, Mixer.Signed16Bit, speakers: 2, BufferSamples) == 0;
            if (_isOpen)
            {
                _ = Mixer.Mix_AllocateChannels(ChannelCount);
            }
            else
            {
                Console.WriteLine("sound: off, since no audio device opens");
            }
        }

        /// <summary>Decodes a pack's sounds, so that none is read in the middle of a match.</summary>
        public void Load(Pack pack)
        {
            foreach (PackAsset asset in pack.Assets.Values)
            {
                if (_isOpen && asset.MediaType.StartsWith("audio/", StringComparison.Ordinal) && !_chunks.ContainsKey(asset.Hash))
                {
                    _chunks[asset.Hash] = Mixer.Decode(asset.ReadAllBytesAsync().GetAwaiter().GetResult());
                    if (_chunks[asset.Hash] == IntPtr.Zero)
                    {
                        Console.WriteLine($"sound: SDL2_mixer cannot decode a file of {pack.Item}, so that one is silent");
                    }
                }
            }
        }

        /// <summary>Starts a sound, or keeps it going. <paramref name="source"/> tells it from the others, from frame to frame.</summary>
        public void Play(object source, Voice voice)
        {
            Channel? channel = Array.Find(_channels, each => source.Equals(each.Source)) ?? Array.Find(_channels, each => each.Source is null);
            if (!_isOpen || channel is null)
            {
                return;
            }

            _ = Mixer.Mix_Volume(channel.Number, (int)(voice.Volume * Mixer.FullVolume));
            _ = Mixer.Mix_SetPanning(channel.Number, ShareOfSide(-voice.Pan), ShareOfSide(voice.Pan));
            bool starts = channel.Source is null || voice.Elapsed < channel.Elapsed;
            if (starts && FindChunk(voice) is IntPtr chunk && chunk != IntPtr.Zero)
            {
                _ = Mixer.Mix_PlayChannelTimed(channel.Number, chunk, voice.Loops ? Mixer.Forever : 0, Mixer.Forever);
            }

            channel.Source = source;
            channel.Elapsed = voice.Elapsed;
            channel.IsWanted = true;
        }

        /// <summary>Stops every sound that was not asked for since the last call.</summary>
        public void EndFrame()
        {
            foreach (Channel channel in _channels)
            {
                if (channel.Source is not null && !channel.IsWanted)
                {
                    _ = Mixer.Mix_HaltChannel(channel.Number);
                    channel.Source = null;
                }

                channel.IsWanted = false;
            }
        }

        public void Dispose()
        {
            if (!_isOpen)
            {
                return;
            }

            foreach (IntPtr chunk in _chunks.Values)
            {
                Mixer.Mix_FreeChunk(chunk);
            }

            Mixer.Mix_CloseAudio();
        }

        private static byte ShareOfSide(float towards) => (byte)(byte.MaxValue * Math.Clamp(1 + towards, 0, 1));

        private IntPtr FindChunk(Voice voice)
        {
            if (voice.Stock is string name && !_chunks.ContainsKey(name))
            {
                _chunks[name] = Mixer.Decode(StockSounds.Synthesise(name));
            }

            return _chunks.GetValueOrDefault(voice.Stock ?? voice.Asset?.Hash ?? "");
        }

        private sealed class Channel
        {
            public Channel(int number) => Number = number;

            public int Number { get; }

            /// <summary>What is playing here, or null if the channel is free.</summary>
            public object? Source { get; set; }

            public long Elapsed { get; set; }

            public bool IsWanted { get; set; }
        }
    }
}
