using System;
using System.Linq;
using System.Numerics;
using Packhouse.Play;
using Packhouse.Play.Figures;

namespace Packhouse.Game
{
    /// <summary>Draws one frame of a film, a skin or a taunt, in millimetres.</summary>
    internal static class FigurePainter
    {
        private const float RimWidth = 18;
        private const long BandLength = 40;

        /// <summary>Draws a frame from back to front, but for its words. <paramref name="drawActor"/> decides what each actor wears.</summary>
        public static void Draw(Canvas canvas, Content content, FigureFrame frame, Action<FigureActor> drawActor)
        {
            Effects.DrawRadiance(canvas, frame, inFront: false);
            DrawProps(canvas, content, frame, holder: -1, behind: true);
            Effects.DrawTrails(canvas, frame);
            for (int actor = 0; actor < frame.Actors.Count; actor++)
            {
                DrawProps(canvas, content, frame, actor, behind: true);
                drawActor(frame.Actors[actor]);
                DrawProps(canvas, content, frame, actor, behind: false);
            }

            DrawProps(canvas, content, frame, holder: -1, behind: false);
            foreach (FigureGhost ghost in frame.Ghosts)
            {
                foreach (FigureBone bone in ghost.Body.Bones)
                {
                    DrawPlainBone(canvas, bone, ((Paint?)ghost.Colour ?? Paint.White).Fade(0.6f * ghost.Opacity.ToShare()), 0);
                }
            }

            Effects.DrawRadiance(canvas, frame, inFront: true);
            Effects.DrawParticles(canvas, frame);
        }

        /// <summary>Draws an actor in its player's colour, under the materials of a skin.</summary>
        public static void DrawActor(Canvas canvas, FigureActor actor, Colour colour, Finish finish)
        {
            FigureBone[] bones = actor.Body.Bones.ToArray();
            foreach (FigureBone bone in bones)
            {
                DrawPlainBone(canvas, bone, (Paint?)finish.Outline ?? Paint.Ink, RimWidth);
            }

            foreach (FigureBone bone in bones.OrderBy(bone => !bone.Joint.IsFar))
            {
                DrawBone(canvas, bone, colour, finish);
                if (bone.Joint.IsHead && actor.Face is not null)
                {
                    Paint head = finish.ColourAt(colour, bone.Joint.Depth + bone.Joint.Length, bone.Joint);
                    int facing = actor.Body.Facing;
                    using (canvas.Place(bone.End.ToVector(), facing * bone.Rotation.ToTurns(), bone.Joint.Radius, facing))
                    {
                        DrawFace(canvas, actor.Face, (Paint?)actor.FaceColour ?? (head.IsLight ? Paint.Ink : Paint.White));
                    }
                }
            }
        }

        private static void DrawPlainBone(Canvas canvas, FigureBone bone, Paint colour, float extraRadius)
        {
            Point start = bone.Joint.IsHead ? bone.End : bone.Start;
            canvas.Line(start.ToVector(), bone.End.ToVector(), bone.Joint.Radius + extraRadius, colour);
        }

        /// <summary>Draws a bone as short bands, each in the colour that the materials have there.</summary>
        private static void DrawBone(Canvas canvas, FigureBone bone, Colour colour, Finish finish)
        {
            RigJoint joint = bone.Joint;
            float shade = joint.IsFar ? 0.25f : 0;
            Paint ColourAt(long along) => ((Paint)finish.ColourAt(colour, joint.Depth + along, joint)).Darken(shade);

            DrawPlainBone(canvas, bone, ColourAt(joint.Length), 0);
            for (long along = joint.Length - BandLength; along >= 0 && !finish.IsBare && !joint.IsHead; along -= BandLength)
            {
                canvas.Disc(Vector2.Lerp(bone.Start.ToVector(), bone.End.ToVector(), (float)along / joint.Length), joint.Radius, ColourAt(along));
            }
        }

        /// <summary>Draws a face on a head of radius 1 that looks to the right.</summary>
        private static void DrawFace(Canvas canvas, string face, Paint ink)
        {
            foreach (Vector2 eye in new Vector2[] { new(0.1f, 0.18f), new(0.6f, 0.18f) })
            {
                if (face == "dead")
                {
                    canvas.Fill(Polygons.Star(eye, 0.07f, 0.22f, 4, 0.125f), ink);
                }
                else
                {
                    canvas.Disc(eye, face == "shocked" ? 0.18f : 0.11f, ink);
                }
            }

            float smile = face switch
            {
                "happy" or "smug" or "wink" => 0.14f,
                "angry" or "sad" or "dead" => -0.12f,
                _ => 0,
            };
            canvas.Lines(new Vector2[] { new(0.1f, smile - 0.4f), new(0.35f, -0.4f), new(0.6f, smile - 0.4f) }, 0.055f, ink);
        }

        private static void DrawProps(Canvas canvas, Content content, FigureFrame frame, int holder, bool behind)
        {
            foreach (FigureProp prop in frame.Props)
            {
                if (prop.Holder != holder || prop.IsBehind != behind)
                {
                    continue;
                }

                Place place = prop.Place;
                float angle = place.Facing * place.Angle.ToTurns();
                using (canvas.Place(place.Point.ToVector(), angle, prop.Scale.ToShare(), place.Facing, prop.Opacity.ToShare()))
                {
                    if (content.FindPicture(prop.Image) is Picture picture)
                    {
                        canvas.Image(picture, prop.ImageSize.ToVector());
                    }

                    DrawShapes(canvas, prop);
                }
            }
        }

        private static void DrawShapes(Canvas canvas, FigureProp prop)
        {
            foreach (PropShape shape in prop.Shapes)
            {
                if (((Paint)(shape.Colour ?? prop.Colour)).IsOpaque)
                {
                    DrawShape(canvas, shape, (Paint?)prop.Finish.Outline ?? Paint.Ink, 0.7f * RimWidth);
                }
            }

            foreach (PropShape shape in prop.Shapes)
            {
                DrawShape(canvas, shape, prop.ColourOf(shape, shape.Points[0].X), 0);
            }
        }

        /// <summary>Draws a shape of a prop, or with a <paramref name="rim"/> the edge that shows around it.</summary>
        private static void DrawShape(Canvas canvas, PropShape shape, Paint colour, float rim)
        {
            Vector2[] points = shape.Points.ToVectors();
            if (shape.Kind == "circle")
            {
                canvas.Disc(points[0], shape.Size + rim, colour);
            }
            else if (shape.Kind == "line")
            {
                canvas.Lines(points, shape.Size / 2f + rim, colour);
            }
            else if (rim > 0)
            {
                canvas.Lines(points, rim, colour, closed: true);
            }
            else
            {
                canvas.Fill(points, colour);
            }
        }
    }
}
