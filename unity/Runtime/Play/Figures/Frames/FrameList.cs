using System;

namespace Packhouse.Play.Figures
{
    /// <summary>A list that is filled again for each frame. Once it has grown to fit, it allocates nothing.</summary>
    internal sealed class FrameList<T>
        where T : struct
    {
        private T[] _items;

        public FrameList(int capacity = 8) => _items = new T[capacity];

        public int Count { get; private set; }

        public ReadOnlyItems<T> Items => new(_items, 0, Count);

        public void Clear() => Count = 0;

        public void Add(in T item)
        {
            if (Count == _items.Length)
            {
                Array.Resize(ref _items, 2 * Count);
            }

            _items[Count++] = item;
        }

        /// <summary>Returns the items from an index to the present end. They stay readable if the list grows.</summary>
        public ReadOnlyItems<T> From(int first) => new(_items, first, Count - first);
    }
}
