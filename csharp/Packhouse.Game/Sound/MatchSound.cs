using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Packhouse.Play;
using Packhouse.Play.Figures;

namespace Packhouse.Game
{
    /// <summary>Plays what one player hears of a match: the map's ambience, both players' skins and taunts, and a kill film.</summary>
    internal sealed class MatchSound : IDisposable
    {
        // In millimetres: a sound this far to one side comes only from that speaker.
        private const float FullPanDistance = 12000;

        private readonly Speaker _speaker = new();
        private readonly Content _map;
        private readonly Match _match;
        private readonly Avatar[] _avatars;
        private readonly Fighter _listener;

        // How far each of the map's loops has faded in, from 0 to 1.
        private readonly Dictionary<Block, float> _fades;

        public MatchSound(Content map, Match match, Avatar[] avatars, int ownPlayer)
        {
            _map = map;
            _match = match;
            _avatars = avatars;
            _listener = avatars[ownPlayer].Fighter;
            _fades = match.Blocks.Where(block => block.Type == "map.ambience").ToDictionary(block => block, _ => 0f);
            IEnumerable<Content?> worn = avatars.SelectMany(avatar => new[] { avatar.Outfit.Skin, avatar.Outfit.Taunt, avatar.Outfit.Film });
            foreach (Content content in worn.Append(map).OfType<Content>())
            {
                _speaker.Load(content.Pack);
            }
        }

        /// <summary>Plays what is heard now. <paramref name="ticks"/> have passed since the last call.</summary>
        public void Update(int ticks, Performance? film)
        {
            float ambienceVolume = 1;
            if (film is { Tick: >= 0 })
            {
                FigureFrame frame = film.Read();
                PlayCues(film, film.Content, frame, _listener.Position);
                ambienceVolume = frame.Sounds.Any(cue => cue.IsMusic) ? 0 : frame.MusicVolume.ToShare();
            }

            foreach (Avatar avatar in _avatars)
            {
                if (avatar.Skin is Figure skin)
                {
                    PlayCues(skin, skin.Content, skin.Read(_match.Tick), avatar.Fighter.Position);
                }

                if (avatar.Taunt is Performance taunt && film is null)
                {
                    PlayCues(taunt, taunt.Content, taunt.Read(), avatar.Fighter.Position);
                }
            }

            foreach (Block loop in _fades.Keys.ToArray())
            {
                PlayAmbience(loop, ticks, ambienceVolume);
            }

            _speaker.EndFrame();
        }

        public void Dispose() => _speaker.Dispose();

        private Vector2 OffsetOf(Point place) => place.ToVector() - _listener.Position.ToVector();

        private void PlayCues(object player, Content content, FigureFrame frame, Point place)
        {
            Vector2 offset = OffsetOf(place);
            foreach (SoundCue cue in frame.Sounds)
            {
                _speaker.Play((player, cue.Block), new Voice
                {
                    Asset = cue.Asset is null ? null : content.Pack.Assets[cue.Asset],
                    Stock = cue.Builtin,
                    Volume = cue.VolumeAt((long)offset.Length()).ToShare(),
                    Pan = offset.X / FullPanDistance + cue.Block["pan"].Number.ToShare(),
                    Loops = cue.Block["loops"].Flag,
                    Elapsed = cue.Elapsed,
                });
            }
        }

        private void PlayAmbience(Block loop, int ticks, float volume)
        {
            float step = (float)ticks / Math.Max(1, loop["fade"].Number);
            _fades[loop] = Math.Clamp(_fades[loop] + (_match.IsShowing(loop) ? step : -step), 0, 1);
            if (_fades[loop] == 0)
            {
                return;
            }

            Vector2 offset = Vector2.Zero;
            if (loop["source"] is { IsNone: false } source)
            {
                offset = OffsetOf(source["at"].Point);
                volume *= Math.Max(0, 1 - offset.Length() / source["radius"].Number);
            }

            bool isAsset = loop["kind"].Text == "asset";
            _speaker.Play(loop, new Voice
            {
                Asset = isAsset ? _map.Pack.Assets[loop["sound"].Text] : null,
                Stock = isAsset ? null : loop["sound"].Text,
                Volume = volume * _fades[loop] * loop["volume"].Number.ToShare(),
                Pan = offset.X / FullPanDistance,
                Loops = true,
            });
        }
    }
}
