using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Packhouse.Play;
using Packhouse.Play.Figures;

namespace Packhouse.Game
{
    /// <summary>Plays the picks in the top half of the menu. They load in the background, so the menu never waits.</summary>
    internal sealed class MenuPreview
    {
        private const float FigureScale = 0.115f;
        private const float HalfWidth = 355;
        private static readonly Vector2 Middle = new(0, 160);

        private readonly Picks _picks;
        private readonly PlayOptions _options;
        private readonly Outfit _outfit = new(0);
        private Task<Content?[]>? _loading;
        private string _loadedTable = "";
        private Dictionary<string, Content> _contentByKind = new();
        private Dictionary<string, (string Text, Font? Font)> _titleByKind = new();
        private Match? _match;
        private MapPainter? _map;
        private Figure? _skin;
        private Performance? _taunt;
        private Performance? _film;
        private long _tick;

        public MenuPreview(Picks picks, PlayOptions options)
        {
            _picks = picks;
            _options = options;
        }

        public void Advance(int ticks)
        {
            _tick += ticks;
            for (int tick = 0; tick < ticks; tick++)
            {
                _match?.Step();
            }

            Loop(_taunt, ticks);
            Loop(_film, ticks);
            if (_loading is { IsCompleted: true })
            {
                Start(_loading.Result);
                _loading = null;
            }

            string table = _picks.ToTable().Hash;
            if (_loading is null && table != _loadedTable)
            {
                _loadedTable = table;
                _loading = Task.WhenAll(Picks.Kinds.Select(_picks.LoadAsync));
            }
        }

        /// <summary>Draws the pick of one kind, with its title.</summary>
        public void Draw(Canvas canvas, string kind)
        {
            canvas.Cover(new Paint(0x2e3158ff), new Paint(0x7b6fb0ff));
            using (canvas.Place(Middle, scale: 2 * HalfWidth / Canvas.Width))
            {
                if (kind == "map")
                {
                    _map?.Draw(canvas);
                }
                else if (kind == "film" && _film is not null)
                {
                    FilmPainter.Draw(canvas, _film);
                }
            }

            using (canvas.Place(new Vector2(0, -20), scale: FigureScale))
            {
                if (kind == "skin" && _skin is not null)
                {
                    FigureFrame frame = _skin.Read(_tick);
                    FigurePainter.Draw(canvas, _skin.Content, frame, actor => FigurePainter.DrawActor(canvas, actor, _outfit.Colour, frame.Finish));
                }
                else if (kind == "taunt")
                {
                    _taunt?.Draw(canvas, _taunt.Read());
                }
            }

            canvas.Box(-Canvas.Width / 2, -40, -HalfWidth, Canvas.Height / 2, Notices.Night);
            canvas.Box(HalfWidth, -40, Canvas.Width / 2, Canvas.Height / 2, Notices.Night);
            canvas.Text("Packhouse", new Vector2(-614, 310), 46, Paint.White, align: 0);
            canvas.Text("Everything here came\nfrom the registry's\nlive channel.", new Vector2(-612, 232), 22, Notices.Dim, align: 0);
            (string title, Font? font) = _titleByKind.GetValueOrDefault(kind, ("", null));
            canvas.Text(title, new Vector2(20 - HalfWidth, 330), 28, Paint.White, align: 0, outline: Paint.Ink, font);
        }

        private static void Loop(Performance? performance, int ticks)
        {
            if (performance is not null)
            {
                performance.Tick = performance.IsOver ? 0 : performance.Tick + ticks;
            }
        }

        private void Start(Content?[] contents)
        {
            _contentByKind = contents.OfType<Content>().ToDictionary(content => content.Kind);
            _titleByKind = _contentByKind.ToDictionary(pick => pick.Key, pick => new Captions(pick.Value, _options).Title);
            Console.WriteLine($"titles: {string.Join(" | ", _titleByKind.Values.Select(title => title.Text))}");
            _match = _contentByKind.TryGetValue("map", out Content? map) ? new Match(map, _options) : null;
            _map = _match is null ? null : new MapPainter(map!, _match, _options);
            _outfit.Skin = _contentByKind.GetValueOrDefault("skin");
            _skin = _outfit.Skin is null ? null : new Figure(_outfit.Skin, _options);
            _taunt = Perform("taunt");
            _film = Perform("film");
        }

        private Performance? Perform(string kind)
        {
            return _contentByKind.TryGetValue(kind, out Content? content) ? new Performance(content, _options, _outfit, new Outfit(1)) : null;
        }
    }
}
