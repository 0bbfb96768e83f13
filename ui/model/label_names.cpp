#include "ui/model/label_names.h"

#include <algorithm>
#include <cctype>

#include "libtracker/segmentation/segmenter.h"

namespace bonetrack::ui {
namespace {

constexpr int kMostBonesOfALimb = 40;

// Each word has a space on both sides, by which it is found whole.
constexpr std::string_view kBoneWords =
    " bone skull cranium mandible maxilla jaw hyoid zygomatic tooth teeth molar premolar canine incisor"
    " vertebra atlas axis sacrum coccyx rib sternum manubrium clavicle clavicula scapula coracoid furcula"
    " humerus radius ulna carpal scaphoid lunate triquetrum pisiform trapezium trapezoid capitate hamate"
    " metacarpal metacarpus mc phalanx phalanges pelvis hip ilium ischium pubis innominate femur patella"
    " tibia fibula tibiotarsus tarsal talus astragalus calcaneus navicular cuboid cuneiform metatarsal"
    " metatarsus mt sesamoid implant prosthesis component ";
constexpr std::string_view kSoftWords =
    " artery arteries vein vena aorta trunk vessel heart atrium atrial ventricle myocardium lung lobe trachea"
    " bronchus bronchia airway esophagus oesophagus stomach duodenum bowel colon rectum liver gallbladder"
    " spleen pancreas kidney adrenal gland bladder prostate uterus brain cord canal nerve eye muscle gluteus"
    " iliopsoas psoas autochthon quadriceps sartorius deltoid supraspinatus infraspinatus subscapularis"
    " cartilage meniscus disc ligament tendon fat skin tissue cyst tumor tumour lesion nodule effusion body"
    " table ";

/// In lower case. A capital after a small letter begins one, as in "LeftFemur".
std::vector<std::string> words_of_label(const std::string& name) {
  std::vector<std::string> words;
  unsigned char previous = ' ';
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) != 0) {
      if (std::isalpha(previous) == 0 || (std::islower(previous) != 0 && std::isupper(letter) != 0))
        words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    previous = letter;
  }
  return words;
}

/// Also as a plural: "ribs", "vertebrae".
bool is_listed(std::string_view list, const std::string& word) {
  const bool may_be_plural = word.size() > 3 && (word.ends_with('s') || word.ends_with("ae"));
  return list.find(' ' + word + ' ') != std::string_view::npos ||
         (may_be_plural && list.find(' ' + word.substr(0, word.size() - 1) + ' ') != std::string_view::npos);
}

}  // namespace

Tissue tissue_named(const std::string& name) {
  const std::vector<std::string> words = words_of_label(name);
  const auto has_word_of = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(list, word); });
  };
  // Soft tissue is often named after the bone beside it, as "patella cartilage" is.
  if (has_word_of(kSoftWords)) return Tissue::kSoft;
  return has_word_of(kBoneWords) ? Tissue::kBone : Tissue::kUnknown;
}

std::vector<bool> likely_bones(std::span<const BoneSource> segments) {
  std::vector<Tissue> tissues;
  for (const BoneSource& segment : segments) tissues.push_back(tissue_named(segment.name));
  const bool holds_only_bones = std::ranges::count(tissues, Tissue::kSoft) == 0 &&
                                std::ranges::count(tissues, Tissue::kUnknown) <= kMostBonesOfALimb;
  const bool has_names = !std::ranges::all_of(segments, is_unnamed, &BoneSource::name);
  std::vector<bool> likely;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    likely.push_back((tissues[index] == Tissue::kBone || holds_only_bones) &&
                     !(has_names && is_unnamed(segments[index].name)));
  }
  return likely;
}

}  // namespace bonetrack::ui
