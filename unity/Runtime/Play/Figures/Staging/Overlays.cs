using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Shows text at each place of its anchor.</summary>
    internal sealed class WordsEffect : IEffect
    {
        private readonly TimedBehaviour _words;
        private readonly IAnchor _anchor;
        private readonly Translation _translation;

        public WordsEffect(TimedBehaviour words, Stage stage)
        {
            _words = words;
            _anchor = stage.Anchor(words.Anchor);
            _translation = stage.Playback.Translate(words["text"].Text);
        }

        public void AddTo(FigureFrame frame, long tick)
        {
            if (!_words.Window.IsOpen(tick, out long elapsed))
            {
                return;
            }

            for (int index = 0; _anchor.TryPlace(tick, index, out Place place); index++)
            {
                frame.WordsList.Add(new FigureWords
                {
                    Block = _words.Block,
                    Text = _translation.Text,
                    Language = _translation.Language,
                    Font = _translation.Font ?? _words["font"].TextOrNull(),
                    Point = place.Point,
                    SpeakerOffset = -place.Facing * _words.Anchor["offset"].Point.X,
                    Size = _words["size"].At(tick),
                    MaxWidth = _words["width"].Fallback,
                    Angle = _words["angle"].At(tick),
                    Colour = _words["colour"].Colour,
                    Outline = _words["outline"].ColourOrNull(),
                    Opacity = _words.Window.Strength(tick),
                    Entrance = _words["entrance"].Text,
                    Bubble = _words["bubble"].TextOrNull(),
                    Elapsed = elapsed,
                });
            }
        }
    }

    /// <summary>Changes the whole picture: a wash of colour, a grade, bars or speed lines.</summary>
    internal sealed class ScreenOverlay : IEffect
    {
        private readonly TimedBehaviour _screen;

        public ScreenOverlay(TimedBehaviour screen) => _screen = screen;

        public void AddTo(FigureFrame frame, long tick)
        {
            if (!_screen.Window.IsOpen(tick))
            {
                return;
            }

            long strength = _screen.Window.Strength(tick);
            frame.BarHeight = Math.Max(frame.BarHeight, Shares.ScaleBy(_screen["bars"].At(tick), strength));
            frame.ScreenList.Add(new ScreenEffect
            {
                Block = _screen.Block,
                Strength = strength,
                Colour = _screen["colour"].ColourOrNull(),
                Opacity = Shares.ScaleBy(_screen["opacity"].At(tick), strength),
                Saturation = Faded(_screen["saturation"].At(tick), strength),
                Contrast = Faded(_screen["contrast"].At(tick), strength),
                Brightness = Faded(_screen["brightness"].At(tick), strength),
                Vignette = Shares.ScaleBy(_screen["vignette"].At(tick), strength),
                Lines = _screen["lines"].Fallback,
                LineStyle = _screen["style"].Text,
            });
        }

        /// <summary>Returns a factor that goes back towards 1 as its effect fades.</summary>
        private static long Faded(long factor, long strength) => Shares.Whole + Shares.ScaleBy(factor - Shares.Whole, strength);
    }

    /// <summary>Replaces the arena behind the cast.</summary>
    internal sealed class BackdropEffect : IEffect
    {
        private readonly TimedBehaviour _backdrop;

        public BackdropEffect(TimedBehaviour backdrop) => _backdrop = backdrop;

        public void AddTo(FigureFrame frame, long tick)
        {
            if (!_backdrop.Window.IsOpen(tick))
            {
                return;
            }

            frame.BackdropList.Add(new FilmBackdrop
            {
                Block = _backdrop.Block,
                Strength = _backdrop.Window.Strength(tick),
                Sky = _backdrop["sky"].ColourOrNull(),
                Horizon = _backdrop["horizon"].ColourOrNull(),
                Ground = _backdrop["ground"].ColourOrNull(),
                Scenery = _backdrop["scenery"].TextOrNull(),
                Silhouette = _backdrop["silhouette"].ColourOrNull(),
            });
        }
    }

    /// <summary>Tells the game that the story has reached a mark.</summary>
    internal sealed class MarkEffect : IEffect
    {
        private readonly Block _block;
        private readonly Window _window;
        private readonly string? _event;

        public MarkEffect(TimedBehaviour mark)
        {
            _block = mark.Block;
            _window = mark.Window;
            _event = mark["event"].TextOrNull();
        }

        public void AddTo(FigureFrame frame, long tick)
        {
            if (_window.IsOpen(tick, out long elapsed))
            {
                frame.MarkList.Add(new FilmMark { Block = _block, Event = _event, Elapsed = elapsed });
            }
        }
    }
}
