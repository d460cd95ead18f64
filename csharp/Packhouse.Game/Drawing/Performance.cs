using System.Collections.Generic;
using System.Linq;
using Packhouse.Play;
using Packhouse.Play.Figures;

namespace Packhouse.Game
{
    /// <summary>One playing of a film or a taunt, whose actors wear their players' skins.</summary>
    internal sealed class Performance
    {
        private static readonly Colour ExtraColour = new(0xeef1f7ff);

        private readonly Figure _figure;
        private readonly Dictionary<bool, (Colour Colour, Figure? Skin)> _costumesByIsVictim = new();

        /// <summary>Starts a film or a taunt. <paramref name="lead"/> is the killer, or the one who taunts.</summary>
        public Performance(Content content, PlayOptions options, Outfit lead, Outfit victim, bool gloat = false)
        {
            _figure = new Figure(content, options, gloat);
            Title = new Captions(content, options).Title;
            _costumesByIsVictim[false] = Dress(lead, options);
            _costumesByIsVictim[true] = Dress(victim, options);
        }

        public Content Content => _figure.Content;

        public (string Text, Font? Font) Title { get; }

        /// <summary>The tick that is showing.</summary>
        public long Tick { get; set; }

        public bool IsOver => Tick >= _figure.Length;

        public FigureFrame Read() => _figure.Read(Tick);

        /// <summary>Draws a frame on its stage, whose ground is at y = 0.</summary>
        public void Draw(Canvas canvas, FigureFrame frame, float wordScale = 1)
        {
            FigurePainter.Draw(canvas, _figure.Content, frame, actor => DrawActor(canvas, actor, frame));
            Effects.DrawWords(canvas, _figure.Content, frame, wordScale);
        }

        private static (Colour, Figure?) Dress(Outfit outfit, PlayOptions options)
        {
            Figure? skin = outfit.Skin is null ? null : new Figure(outfit.Skin, options);
            // Films and taunts bring their own weapons.
            return (outfit.Colour, skin?.Weapon is null ? skin : null);
        }

        private void DrawActor(Canvas canvas, FigureActor actor, FigureFrame frame)
        {
            bool isExtra = actor.Role == "extra" && frame.Actors.Count > 1;
            (Colour colour, Figure? skin) = isExtra ? (ExtraColour, null) : _costumesByIsVictim[actor.Role == "victim"];
            if (skin is null)
            {
                FigurePainter.DrawActor(canvas, actor, actor.Colour ?? colour, frame.Finish);
                return;
            }

            skin.Wearer!.Follow(Tick, default, 1, actor.Body);
            FigureFrame worn = skin.Read(Tick);
            if (actor.Body.Bones.Any(bone => bone.IsSevered))
            {
                // A skin's art does not follow a cut, so only its materials are left.
                FigurePainter.DrawActor(canvas, actor, colour, worn.Finish);
                return;
            }

            FigurePainter.Draw(canvas, skin.Content, worn, _ => FigurePainter.DrawActor(canvas, actor, colour, worn.Finish));
        }
    }
}
