namespace Packhouse.Play.Figures
{
    /// <summary>Writes a frame as the words of a state, in the order of <c>packs/animation/state.py</c>.</summary>
    internal static class FigureState
    {
        // A player's own colour is the game's business, so the fighter's materials are sampled over this one.
        private static readonly Colour SampleColour = new(0x808080FF);

        public static void Write(StateWriter state, Figure figure, FigureFrame frame)
        {
            state.Write(frame.StoryTick);
            state.Write(figure.Clocks.StoryLength);
            state.Write(figure.Clocks.ScreenTick(frame.StoryTick));
            state.Write(figure.Length);
            state.Write(frame.View.Centre);
            state.Write(frame.View.Width);
            state.Write(frame.View.Roll);
            state.Write(frame.BarHeight);
            WriteActors(state, frame.Actors);
            WriteFinish(state, frame.Finish, figure.Playback.Rig.Joints);
            WriteProps(state, frame.Props);
            WriteParticles(state, frame.Particles);
            WriteTrails(state, frame.Trails);
            WriteRadiance(state, frame.Radiance);
            WriteGhosts(state, frame.Ghosts);
            WriteWords(state, frame.Words);
            WriteSounds(state, frame.Sounds);
            state.Write(frame.MusicVolume);
            WriteScreens(state, frame.Screens);
            WriteBackdrops(state, frame.Backdrops);
            WriteMarks(state, frame.Marks);
        }

        private static void WriteActors(StateWriter state, ReadOnlyItems<FigureActor> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FigureActor actor in items)
            {
                state.WriteText(actor.Id);
                state.WriteText(actor.Role);
                state.WriteColour(actor.Colour);
                state.WriteText(actor.Face);
                state.WriteColour(actor.FaceColour);
                WriteBody(state, actor.Body);
            }
        }

        private static void WriteProps(StateWriter state, ReadOnlyItems<FigureProp> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FigureProp prop in items)
            {
                state.Write(prop.Block.Index);
                state.Write(prop.Holder);
                state.Write(prop.Place.Point);
                state.Write(prop.Place.Angle);
                state.Write(prop.Place.Facing);
                state.Write(prop.Scale);
                state.Write(prop.Tip);
                state.Write(prop.IsBehind);
                state.WriteColour(prop.Colour);
                state.Write(prop.Opacity);
                state.WriteColour(prop.Finish.Outline);
                state.WriteText(prop.Image);
                state.Write(prop.ImageSize);
                WriteShapes(state, prop);
            }
        }

        private static void WriteParticles(StateWriter state, ReadOnlyItems<FigureParticle> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FigureParticle particle in items)
            {
                state.Write(particle.Block.Index);
                state.Write(particle.Point);
                state.Write(particle.Velocity);
                state.Write(particle.Size);
                state.WriteText(particle.Shape);
                state.WriteColour(particle.Colour);
                state.Write(particle.Age);
                state.Write(particle.HasLanded);
            }
        }

        private static void WriteTrails(StateWriter state, ReadOnlyItems<FigureTrail> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FigureTrail trail in items)
            {
                state.Write(trail.Block.Index);
                state.Write(trail.Width);
                state.Write(trail.Opacity);
                state.WriteColour(trail.Colour);
                state.WriteColour(trail.EndColour);
                WritePoints(state, trail.Points);
            }
        }

        private static void WriteRadiance(StateWriter state, ReadOnlyItems<FigureRadiance> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FigureRadiance radiance in items)
            {
                state.Write(radiance.Block.Index);
                state.WriteText(radiance.Style);
                state.Write(radiance.Centre);
                state.Write(radiance.Radius);
                state.Write(radiance.Width);
                state.WriteColour(radiance.Colour);
                state.Write(radiance.Opacity);
                state.Write(radiance.Grows);
            }
        }

        private static void WriteGhosts(StateWriter state, ReadOnlyItems<FigureGhost> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FigureGhost ghost in items)
            {
                state.Write(ghost.Block.Index);
                state.WriteColour(ghost.Colour);
                state.Write(ghost.HasHalo);
                state.Write(ghost.Opacity);
                WriteBody(state, ghost.Body);
            }
        }

        private static void WriteWords(StateWriter state, ReadOnlyItems<FigureWords> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FigureWords words in items)
            {
                state.Write(words.Block.Index);
                state.WriteText(words.Text);
                state.WriteText(words.Font);
                state.Write(words.Point);
                state.Write(words.SpeakerOffset);
                state.Write(words.Size);
                state.Write(words.MaxWidth);
                state.Write(words.Angle);
                state.WriteColour(words.Colour);
                state.WriteColour(words.Outline);
                state.Write(words.Opacity);
                state.WriteText(words.Entrance);
                state.WriteText(words.Bubble);
                state.Write(words.Elapsed);
            }
        }

        private static void WriteSounds(StateWriter state, ReadOnlyItems<SoundCue> items)
        {
            state.Write(items.Count);
            foreach (ref readonly SoundCue sound in items)
            {
                state.Write(sound.Block.Index);
                state.WriteText(sound.Builtin);
                state.WriteText(sound.Asset);
                state.Write(sound.IsMusic);
                state.Write(sound.Volume);
                state.Write(sound.Elapsed);
                if (sound.Range is long range)
                {
                    state.Write(range);
                }
            }
        }

        private static void WriteScreens(StateWriter state, ReadOnlyItems<ScreenEffect> items)
        {
            state.Write(items.Count);
            foreach (ref readonly ScreenEffect screen in items)
            {
                state.Write(screen.Block.Index);
                state.Write(screen.Strength);
                state.WriteColour(screen.Colour);
                state.Write(screen.Opacity);
                state.Write(screen.Saturation);
                state.Write(screen.Contrast);
                state.Write(screen.Brightness);
                state.Write(screen.Vignette);
                state.Write(screen.Lines);
                state.WriteText(screen.LineStyle);
            }
        }

        private static void WriteBackdrops(StateWriter state, ReadOnlyItems<FilmBackdrop> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FilmBackdrop backdrop in items)
            {
                state.Write(backdrop.Block.Index);
                state.Write(backdrop.Strength);
                state.WriteColour(backdrop.Sky);
                state.WriteColour(backdrop.Horizon);
                state.WriteColour(backdrop.Ground);
                state.WriteText(backdrop.Scenery);
                state.WriteColour(backdrop.Silhouette);
            }
        }

        private static void WriteMarks(StateWriter state, ReadOnlyItems<FilmMark> items)
        {
            state.Write(items.Count);
            foreach (ref readonly FilmMark mark in items)
            {
                state.Write(mark.Block.Index);
                state.WriteText(mark.Event);
                state.Write(mark.Elapsed);
            }
        }

        private static void WriteBody(StateWriter state, FigureBody body)
        {
            state.Write(body.Facing);
            state.Write(body.Lift);
            state.Write(body.BoneArray.Length);
            foreach (ref readonly FigureBone bone in body.Bones)
            {
                state.Write(body.AngleArray[bone.Joint.Index]);
                state.Write(bone.Start);
                state.Write(bone.End);
                state.Write(bone.Rotation);
                state.Write(bone.IsSevered);
            }
        }

        /// <summary>Writes the materials on the figure. If there are any, they are sampled at both ends of each bone.</summary>
        private static void WriteFinish(StateWriter state, Finish finish, RigJoint[] joints)
        {
            state.WriteColour(finish.Outline);
            state.Write(finish.Opacity);
            if (finish.IsBare)
            {
                state.Write(0);
                return;
            }

            state.Write(2 * joints.Length);
            foreach (RigJoint joint in joints)
            {
                state.WriteColour(finish.ColourAt(SampleColour, joint.Depth, joint));
                state.WriteColour(finish.ColourAt(SampleColour, joint.Depth + joint.Length, joint));
            }
        }

        private static void WriteShapes(StateWriter state, in FigureProp prop)
        {
            state.Write(prop.Shapes.Count);
            foreach (PropShape shape in prop.Shapes)
            {
                state.WriteText(shape.Kind);
                state.Write(shape.Size);
                state.WriteColour(prop.ColourOf(shape, shape.Points[0].X));
                WritePoints(state, shape.Points);
            }
        }

        private static void WritePoints(StateWriter state, ReadOnlyItems<Point> points)
        {
            state.Write(points.Count);
            foreach (Point point in points)
            {
                state.Write(point);
            }
        }
    }
}
